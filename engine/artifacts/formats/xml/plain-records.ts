import { escapeRegExp } from '../../files/paths.ts';
import type { Element } from './element.ts';
import type { XmlParser } from './parser.ts';
import { plainText, withoutEntities } from './plain-text.ts';

// Nearly every record of a file is spelled one way, with no comment or CDATA. One pattern, made from the outline,
// matches those in a fraction of the time that parsing takes. The parser gets all else, and the tests hold the two to
// one result.

/** About 400 columns. A failed match costs the square of their number. */
const LONGEST_PATTERN = 1 << 16;
/** After this many in a row, the rest of a text goes to the parser. */
const MOST_MISSES = 4;

// These hold the characters themselves, not escapes: V8 does not optimise a pattern of more than 20 KB.
const TEXT = `(?!\n)${plainText('')}`;
const VALUE = plainText('"\t\n');
const SPACE = '[ \t]*(?:\r?\n[ \t]*)*(?=<)';

/** The group that captures an element's text, or one of its attributes. */
interface Capture {
  element: Element;
  attribute?: string;
}

/** Matches no more than the outline knows of the element. Adds what its groups stand for to `captures`. */
function patternOf(element: Element, captures: Capture[] | undefined): string {
  function group(pattern: string, attribute?: string): string {
    captures?.push({ element, attribute });
    return captures ? `(${pattern})` : pattern;
  }

  const tag = escapeRegExp(element.tag);
  const attributes = [...element.attributes].map((name) => `(?: ${escapeRegExp(name)}="${group(VALUE, name)}")?`);
  const children = element.order.map(
    (child) => `(?:${patternOf(child, captures)}${SPACE})${child.repeats ? '*' : '?'}`,
  );
  const content = children.length > 0 ? SPACE + children.join('') : element.hasText ? group(TEXT) : '';
  const namespace = children.length > 0 ? `(?: xmlns="${VALUE}")?` : '';
  return `<${tag}${namespace}${attributes.join('')}(?: xsi:nil="true")?(?:>${content}</${tag}>| ?/>)`;
}

/** Counts the line breaks from `start` to each of some rising places. */
function lineCounter(text: string, start: number): (end: number) => number {
  let count = 0;
  let next = text.indexOf('\n', start);
  return (end) => {
    for (; next >= 0 && next < end; next = text.indexOf('\n', next + 1)) count++;
    return count;
  };
}

interface Taker {
  /** Whether the parser stands in the records' parent. */
  inParent(): boolean;
  /** `values` start at 1, in the order of `captures`; undefined is a part that the record lacks. */
  take?(values: (string | undefined)[], raw: string, line: number): void;
}

/** Spares a parser the plain records at one path. */
export class PlainRecords {
  readonly record: Element;
  readonly captures: Capture[] = [];
  private readonly taker: Taker;
  /** `before` finds the end of the tag before a record. Undefined if the record is too wide. */
  private readonly patterns: { before: RegExp; record: RegExp } | undefined;

  constructor(record: Element, taker: Taker) {
    this.record = record;
    this.taker = taker;
    const source = patternOf(record, taker.take && this.captures);
    if (source.length > LONGEST_PATTERN) return;
    const before = new RegExp(`>(?=${SPACE}<${escapeRegExp(record.tag)}[ />])`, 'g');
    this.patterns = { before, record: new RegExp(SPACE + source, 'y') };
  }

  feed(text: string, parser: XmlParser): void {
    if (!this.patterns) return parser.write(text);
    const { before, record } = this.patterns;
    let at = 0;
    for (let misses = 0; misses < MOST_MISSES;) {
      before.lastIndex = at;
      if (!before.test(text)) break;
      const start = before.lastIndex;
      parser.write(text.slice(at, start));
      at = parser.afterTag && this.taker.inParent() ? this.takeRun(record, text, start, parser) : start;
      misses = at > start ? 0 : misses + 1;
    }
    parser.write(text.slice(at));
  }

  /** Gives where the plain records that follow `start` end. */
  private takeRun(pattern: RegExp, text: string, start: number, parser: XmlParser): number {
    const { take } = this.taker;
    const { line } = parser;
    const linesBefore = lineCounter(text, start);
    let at = (pattern.lastIndex = start);
    for (let match; (match = pattern.exec(text)); at = pattern.lastIndex) {
      if (!take) continue;
      const open = text.indexOf('<', at);
      const raw = text.slice(open, pattern.lastIndex);
      take(
        raw.includes('&') ? match.map((value) => value && withoutEntities(value)) : match,
        raw,
        line + linesBefore(open),
      );
    }
    parser.skip(at - start, linesBefore(at));
    return at;
  }
}
