import { CR, LF } from '../../files/lines.ts';
import type { TextWindow } from '../../files/text-batches.ts';

/** Where each whole line of a window ends, after its LF, CRLF or CR. */
export function lineEnds({ bytes, last }: TextWindow): number[] {
  const ends: number[] = [];
  let feed = bytes.indexOf(LF);
  let back = bytes.indexOf(CR);
  while (feed >= 0 || back >= 0) {
    if (back >= 0 && (feed < 0 || back < feed)) {
      // A CR at the very end may be half of a CRLF.
      if (back + 1 !== feed && (last || back + 1 < bytes.length)) ends.push(back + 1);
      back = bytes.indexOf(CR, back + 1);
    } else {
      ends.push(feed + 1);
      feed = bytes.indexOf(LF, feed + 1);
    }
  }
  if (last && (ends.at(-1) ?? 0) < bytes.length) ends.push(bytes.length);
  return ends;
}

/** Where the line from `start` to `end` stops, without its line end. */
export function contentEnd(bytes: Buffer, start: number, end: number): number {
  const beforeFeed = end > start && bytes[end - 1] === LF ? end - 1 : end;
  return beforeFeed > start && bytes[beforeFeed - 1] === CR ? beforeFeed - 1 : beforeFeed;
}

export interface Lines {
  texts: string[];
  ends: number[];
  /** The number in the file of the first one. */
  first: number;
}

export function splitLines(window: TextWindow): Lines {
  const { bytes } = window;
  const ends = lineEnds(window);
  const texts = ends.map((end, index) => {
    const start = index === 0 ? 0 : ends[index - 1];
    return bytes.toString('utf8', start, contentEnd(bytes, start, end));
  });
  return { texts, ends, first: window.lineAt(0) };
}

export interface LineFilter {
  skipLines: number;
  comment: string | undefined;
}

/** Gives the kind of a line that is passed over, or undefined for a record. */
export function passingOver({ skipLines, comment }: LineFilter): (text: string, line: number) => string | undefined {
  return (text, line) => {
    if (line <= skipLines) return 'title';
    // Old systems end a file with Ctrl-Z.
    if (text.trim() === '' || text === '\x1a') return 'blank';
    return comment && text.startsWith(comment) ? 'comment' : undefined;
  };
}
