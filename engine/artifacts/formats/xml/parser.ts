import { SaxesParser } from 'saxes';
import { StepwellError } from '../../../errors.ts';

const MAX_DEPTH = 200;
/** The most characters in one tag, text or comment. */
export const MAX_TOKEN = 16 * 1024 * 1024;

/** Given more at once, V8 compiles the library's loop before it has seen its end, and bails out there on every call. */
const PIECE = 2048;

const PLAIN_AMPERSAND = /&(?![#\w]{0,20}(?:;|$))/g;

export type Attributes = Record<string, string>;

/** Names come without their namespace prefix; `tag` and attributes' names keep theirs. */
export interface XmlHandler {
  open(name: string, attributes: Attributes, tag: string): void;
  text?(text: string): void;
  close?(name: string): void;
}

export function localName(name: string): string {
  const colon = name.indexOf(':');
  return colon < 0 ? name : name.slice(colon + 1);
}

/** A strict, streaming XML parser that expands no declared entity and fetches nothing. */
export class XmlParser {
  /** How many elements are open, with the one that is being opened or closed. */
  depth = 0;
  private readonly saxes = new SaxesParser();
  private readonly file: string;
  private written = 0;
  private lastTag = 0;
  private tagEnd = -1;
  /** The characters and line breaks that the parser was spared. */
  private skipped = 0;
  private skippedLines = 0;
  /** The line of a plain "&" since the last tag. The parser would blame the next ";", however far away. */
  private ampersand = 0;

  constructor(file: string, handler: XmlHandler) {
    this.file = file;
    const { saxes } = this;
    saxes.on('opentag', (tag) => {
      if (++this.depth > MAX_DEPTH) this.fail('limit', `Elements are nested more than ${MAX_DEPTH} deep.`);
      this.lastTag = this.written;
      this.tagEnd = this.position;
      this.ampersand = 0;
      handler.open(localName(tag.name), tag.attributes, tag.name);
    });
    saxes.on('closetag', (tag) => {
      this.tagEnd = this.position;
      this.ampersand = 0;
      handler.close?.(localName(tag.name));
      this.depth--;
    });
    if (handler.text) {
      const text = handler.text.bind(handler);
      saxes.on('text', text);
      saxes.on('cdata', text);
    }
    saxes.on('doctype', (doctype) => {
      if (!doctype.includes('<!ENTITY')) return;
      this.fail(
        'xml-entities',
        'The file declares entities, which can expand without limit or read other files. Write their text in their place.',
      );
    });
    saxes.on('error', (error) => this.malformed(error.message.replace(/^\d+:\d+: |\.$/g, '')));
  }

  get line(): number {
    return this.saxes.line + this.skippedLines;
  }

  /** How many characters have been parsed. */
  get position(): number {
    return this.saxes.position + this.skipped;
  }

  /** Whether what was written last is the end of a tag, and not something like one in a comment. */
  get afterTag(): boolean {
    return this.tagEnd === this.written;
  }

  /** Counts whole elements that were read by other means, right after a tag. */
  skip(length: number, lineBreaks: number): void {
    this.skipped += length;
    this.skippedLines += lineBreaks;
    this.tagEnd = this.lastTag = this.written += length;
  }

  write(text: string): void {
    if (this.written - this.lastTag > MAX_TOKEN) {
      if (this.ampersand) this.malformed('no end');
      this.fail('limit', `A text, tag or comment is longer than ${MAX_TOKEN} characters, or is never closed.`);
    }
    this.written += text.length;
    let from = 0;
    for (const { index } of text.includes('&') ? text.matchAll(PLAIN_AMPERSAND) : []) {
      this.parse(text, from, (from = index));
      this.ampersand ||= this.line;
    }
    this.parse(text, from, text.length);
  }

  end(): void {
    this.saxes.close();
  }

  fail(code: string, message: string, line = this.line): never {
    throw new StepwellError(code, message, { place: { file: this.file, line } });
  }

  private parse(text: string, start: number, end: number): void {
    for (let at = start; at < end; at += PIECE) this.saxes.write(text.slice(at, Math.min(end, at + PIECE)));
  }

  private malformed(fault: string): never {
    if (this.ampersand) this.fail('bad-xml', explain('an "&" that starts no entity'), this.ampersand);
    this.fail('bad-xml', explain(fault));
  }
}

function explain(fault: string): string {
  const advice = /entity/.test(fault)
    ? 'Write a plain "&" as "&amp;", and any other character as itself or by its number.'
    : /^unclosed|unexpected end/.test(fault)
      ? 'It may have been cut short: get a complete copy.'
      : 'Correct the file.';
  return `This is not well-formed XML (${fault}). ${advice}`;
}
