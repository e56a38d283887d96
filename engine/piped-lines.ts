import type { Readable } from 'node:stream';

/**
 * Passes on what a process prints, line by line. A line that outgrows `longest` goes in pieces.
 * Gives the function that passes on a last line that has no end.
 */
export function readLines(
  stream: Readable,
  onLine: (line: string) => void,
  { lineEnd = /\r?\n/, longest = 1024 * 1024 } = {},
): () => void {
  let rest = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    const lines = (rest + text).split(lineEnd);
    rest = lines.at(-1)!.length > longest ? '' : lines.pop()!;
    for (const line of lines) onLine(line);
  });
  return () => void (rest && onLine(rest));
}
