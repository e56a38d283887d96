import { StepwellError } from '../../../errors.ts';
import type { TextWindow } from '../../files/text-batches.ts';
import { contentEnd, lineEnds } from '../lines/split-lines.ts';
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  commaOr,
  FAILED,
  type JsonScanner,
  MAX_DEPTH,
  OPEN_ARRAY,
  OPEN_OBJECT,
} from './scanner.ts';

/** The path of the records where they stand in a list of their own, or one after another. */
export const TOP = '.';

export interface JsonVisitor {
  /** A value in the list at `path`. Its members are in the scanner's spans from `base` on; reading resumes at `next`. */
  record(path: string, start: number, end: number, base: number, next: number): void;
  /** A line that is blank, or else bad. */
  line?(fault: string | undefined, start: number, end: number, next: number): void;
  /** A member of an object around the lists. */
  member?(path: string, isList: boolean): void;
}

/** Finds the whole records in each window of a text, and gives how much of it is used. */
export interface Walker {
  walk(window: TextWindow, scanner: JsonScanner, visitor: JsonVisitor): number;
}

/** JSON Lines: a bad line costs only itself. */
export const lineWalker: Walker = {
  walk(window, scanner, visitor) {
    let from = 0;
    for (const next of lineEnds(window)) {
      const stop = (scanner.end = contentEnd(window.bytes, from, next));
      const start = scanner.skipSpace(from);
      const base = scanner.size;
      let end = start === stop ? FAILED : scanner.record(start);
      if (end !== FAILED) {
        const after = scanner.skipSpace(end);
        const rest = scanner.at(after) === COMMA ? scanner.skipSpace(after + 1) : after;
        if (rest < stop) end = scanner.fail(after, 'the end of the line');
      }
      if (end === FAILED) visitor.line?.(start === stop ? undefined : scanner.fault(), from, stop, next);
      else visitor.record(TOP, start, end, base, next);
      from = next;
    }
    return from;
  },
};

interface Container {
  closer: number;
  path: string;
}

/** Walks down through objects to lists, whose values are the records. A fault loses the place, so it is final. */
export class DocumentWalker implements Walker {
  /** How many values have begun at the top. */
  documents = 0;
  private readonly wrapped: boolean;
  private readonly open: Container[] = [];
  private after: 'opener' | 'value' | 'comma' = 'opener';

  /** Unless it is `wrapped`, an object at the top is a record. */
  constructor(wrapped: boolean) {
    this.wrapped = wrapped;
  }

  /** What is open around the record that was visited last, as plain JSON. */
  nesting(): Container[] {
    return [...this.open];
  }

  /** Goes on from the end of a record. */
  resume(nesting: Container[]): void {
    this.open.push(...nesting);
    this.after = 'value';
  }

  walk(window: TextWindow, scanner: JsonScanner, visitor: JsonVisitor): number {
    for (let at = scanner.skipSpace(0); ;) {
      if (at === scanner.end && (!window.last || this.open.length === 0)) return at;
      const next = this.step(at, scanner, visitor, window.last);
      if (next !== FAILED) at = scanner.skipSpace(next);
      else if (scanner.faultAt >= scanner.end && !window.last) return at;
      else {
        const advice = scanner.faultAt >= scanner.end ? ' It may have been cut short: get a complete copy.' : '';
        throw new StepwellError('bad-json', scanner.fault() + advice, {
          place: { line: window.lineAt(scanner.faultAt) },
        });
      }
    }
  }

  private step(at: number, scanner: JsonScanner, visitor: JsonVisitor, last: boolean): number {
    const container = this.open.at(-1);
    const byte = scanner.at(at);
    if (byte === container?.closer && this.after !== 'comma') {
      this.open.pop();
      this.after = 'value';
      return at + 1;
    }
    if (container && this.after === 'value') {
      this.after = 'comma';
      return byte === COMMA ? at + 1 : scanner.fail(at, commaOr(container.closer));
    }
    const inObject = container?.closer === CLOSE_OBJECT;
    const start = inObject ? scanner.key(at) : at;
    if (start === FAILED) return FAILED;
    const key = inObject ? scanner.decode(at, scanner.keyEnd) : undefined;
    const path =
      key === undefined ? (container?.path ?? TOP) : container!.path === TOP ? key : `${container!.path}.${key}`;
    const first = scanner.at(start);
    const isRecord = container ? !inObject : first === OPEN_OBJECT && !this.wrapped;
    const opens = !isRecord && (first === OPEN_OBJECT || first === OPEN_ARRAY);
    if (!container && !isRecord && !opens) return scanner.fail(at, '"[" or "{"');
    if (opens && this.open.length === MAX_DEPTH) return scanner.fail(at, '');
    const base = scanner.size;
    const end = opens ? start + 1 : scanner.record(start);
    if (end === FAILED) return FAILED;
    // A number may go on in the next window.
    if (end === scanner.end && !last && !opens) return scanner.fail(end, 'more');
    if (!container) this.documents++;
    if (inObject) visitor.member?.(path, first === OPEN_ARRAY);
    if (opens) this.open.push({ closer: first === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT, path });
    this.after = opens ? 'opener' : 'value';
    if (isRecord) visitor.record(path, start, end, base, end);
    return end;
  }
}
