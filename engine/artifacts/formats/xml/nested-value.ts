import { ConversionError } from '../../../errors.ts';
import {
  JsonScanner,
  KEY_END,
  KEY_START,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  SPAN,
  VALUE_END,
  VALUE_START,
} from '../json/scanner.ts';
import { escape, IN_ATTRIBUTE, IN_TEXT, textElement } from './escapes.ts';
import { elementName } from './names.ts';

const NOT_PLAIN = /[\\\x80-\xff]/;
/** One value is written at a time, so all can share it. */
const SPAN_ROOM = new ArrayBuffer(1 << 12);

/** Writes a nested value as the reader reads one: a list repeats its element, `@id` is an attribute, `#text` is text. */
export class NestedValue {
  private readonly scanner: JsonScanner;
  private readonly prefix: string;
  private readonly column: string;

  constructor(json: string, prefix: string, column: string) {
    this.scanner = new JsonScanner(Buffer.from(json), SPAN_ROOM);
    this.prefix = prefix;
    this.column = column;
  }

  xml(tag: string, start = this.scanner.skipSpace(0), end = this.scanner.end, inList = false): string {
    const { scanner, prefix, column } = this;
    const first = scanner.at(start);
    if (first !== OPEN_OBJECT && first !== OPEN_ARRAY) return textElement(tag, this.scalar(start, end), column);
    if (first === OPEN_ARRAY && inList) return `<${tag}>${this.xml(`${prefix}item`, start, end)}</${tag}>`;
    const base = scanner.size;
    if (scanner.members(start) < 0) throw new ConversionError(`In column "${column}": ${scanner.fault()}`);
    const { spans, size } = scanner;
    const attributes = new Map<string, string>();
    let content = '';
    for (let at = base; at < size; at += SPAN) {
      const [from, to] = [spans[at + VALUE_START], spans[at + VALUE_END]];
      const key = first === OPEN_ARRAY ? undefined : this.scalar(spans[at + KEY_START], spans[at + KEY_END]);
      if (key === undefined) content += this.xml(tag, from, to, true);
      else if (key === '#text') content += escape(this.scalar(from, to), IN_TEXT, column);
      else if (key[0] !== '@' || key === '@xmlns') content += this.xml(prefix + elementName(key), from, to);
      else
        attributes.set(key, ` ${elementName(key.slice(1))}="${escape(this.scalar(from, to), IN_ATTRIBUTE, column)}"`);
    }
    return first === OPEN_ARRAY ? content : `<${tag}${[...attributes.values()].join('')}>${content}</${tag}>`;
  }

  private scalar(start: number, end: number): string {
    const { scanner } = this;
    const text = scanner.latin1().slice(start, end);
    if (scanner.at(start) !== QUOTE)
      return text === 'null' ? '' : NOT_PLAIN.test(text) ? scanner.bytes.toString('utf8', start, end) : text;
    return NOT_PLAIN.test(text) ? scanner.decode(start, end) : text.slice(1, -1);
  }
}
