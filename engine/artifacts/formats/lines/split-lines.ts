import type { InputFile } from '../../files/input-file.ts';
import { CR, LF } from '../../files/lines.ts';
import type { TextWindow } from '../../files/text-batches.ts';
import { CellText } from '../csv/cell-text.ts';

type Text = Pick<TextWindow, 'bytes' | 'last'>;

/** Where each whole line of a window ends, after its LF, CRLF or CR. */
export function lineEnds({ bytes, last }: Text): number[] {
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
}

export function splitLines(text: Text): Lines {
  const { bytes } = text;
  const decoder = new CellText(bytes, '');
  const ends = lineEnds(text);
  const texts = ends.map((end, index) => {
    const start = index === 0 ? 0 : ends[index - 1];
    return decoder.between(start, contentEnd(bytes, start, end));
  });
  return { texts, ends };
}

/** Where a line starts soon after `offset`: the one that `choose` picks from some whole lines, or with -1 none. */
export function lineAfter(file: InputFile, offset: number, choose: (texts: string[]) => number): number | undefined {
  for (const length of [1 << 14, 1 << 20]) {
    const bytes = file.bytesAt(offset, length);
    const { texts, ends } = splitLines({ bytes, last: bytes.length < length });
    // The first may be only the end of a line.
    const chosen = choose(texts.slice(1));
    if (chosen >= 0) return offset + ends[chosen];
  }
  return undefined;
}

export interface LineFilter {
  skipLines: number;
  comment: string | undefined;
}

/** The kind of a line that is no record wherever it stands, or undefined. */
export function fillerKind(text: string, { comment }: LineFilter): string | undefined {
  // Old systems end a file with Ctrl-Z.
  if (text.trim() === '' || text === '\x1a') return 'blank';
  return comment && text.startsWith(comment) ? 'comment' : undefined;
}

/** How many of a window's lines are among the first `count` of the file. */
export function linesWithin(window: TextWindow, count: number): number {
  return count > 0 ? count + 1 - window.firstLine : 0;
}

/** For each of a window's lines, its kind if it is passed over, or undefined for a record. */
export function passedOver(window: TextWindow, texts: string[], filter: LineFilter): (string | undefined)[] {
  const titles = linesWithin(window, filter.skipLines);
  return texts.map((text, index) => (index < titles ? 'title' : fillerKind(text, filter)));
}
