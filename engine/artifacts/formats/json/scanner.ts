// No JSON library gives the byte offsets that a checkpoint needs, or a number's own digits at this speed. This only
// checks a value and finds its parts; `JSON.parse` decodes escapes, and is what the tests compare it with.

export const MAX_DEPTH = 200;

export const QUOTE = 0x22;
export const COMMA = 0x2c;
const COLON = 0x3a;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
const BACKSLASH = 0x5c;

/** What a string may hold beside plain ASCII, and what a number holds beside plain digits. */
const NON_ASCII = 1;
export const ESCAPED = 2;
export const EXPONENT = 4;

/** The numbers that describe one member of a record, in `spans`. A key's span and a string's include the quotes. */
export const KEY_START = 0;
export const KEY_END = 1;
export const VALUE_START = 2;
export const VALUE_END = 3;
export const FLAGS = 4;
export const SPAN = 5;

/** What the scanning methods give in place of the offset after a value. */
export const FAILED = -1;

const LITERALS: Record<number, string> = { 0x74: 'true', 0x66: 'false', 0x6e: 'null' };

const ONES = 0x01010101;
const HIGHS = 0x80808080 | 0;

/** The lowest bit of the result is in the first quote, backslash or control character. */
function stopsIn(word: number): number {
  return (
    (((word ^ 0x22222222) - ONES) | 0 | (((word ^ 0x5c5c5c5c) - ONES) | 0) | ((word - 0x20202020) | 0)) & ~word & HIGHS
  );
}

export class JsonScanner {
  readonly bytes: Buffer;
  /** Nothing from here on is looked at. */
  end: number;
  spans: Int32Array;
  /** How much of `spans` is filled. */
  size = 0;
  /** After a failure: where, and what should have stood there. At `end`, the value is only unfinished. */
  faultAt = 0;
  expected = '';
  /** Of the key that was scanned last. */
  keyEnd = 0;
  /** Where the last object starts that was scanned in full. Records with the same model have the same keys. */
  model = -1;
  private modelBase = 0;
  private modelSize = 0;
  private readonly view: DataView;
  private flags = 0;
  private text: string | undefined;

  /** `room` is where the spans start out. */
  constructor(bytes: Buffer, room = new ArrayBuffer(64 * SPAN)) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.end = bytes.length;
    this.spans = new Int32Array(room);
  }

  /** As `members`, and quicker for an object that is laid out like the one before. */
  record(start: number): number {
    if (this.bytes[start] !== OPEN_OBJECT) return this.members(start);
    const base = this.size;
    let end = this.likeModel(start);
    if (end !== FAILED) return end;
    this.size = base;
    end = this.members(start);
    if (end === FAILED) return FAILED;
    this.model = start;
    this.modelBase = base;
    this.modelSize = this.size - base;
    return end;
  }

  /** Scans a value and adds its members to `spans`: an object's, an array's, or a lone value as the only one. */
  members(start: number): number {
    const first = this.bytes[start];
    if (first === OPEN_OBJECT || first === OPEN_ARRAY) return this.container(start, 1, true);
    const end = this.value(start, 1);
    if (end !== FAILED) this.addSpan(start, start, start, end);
    return end;
  }

  private value(start: number, depth: number): number {
    if (start >= this.end) return this.fail(start, 'a value');
    const first = this.bytes[start];
    if (first === QUOTE) return this.string(start);
    if (first === 0x2d || (first >= 0x30 && first <= 0x39)) return this.number(start);
    if (first === OPEN_OBJECT || first === OPEN_ARRAY) return this.container(start, depth + 1, false);
    const literal = LITERALS[first];
    if (!literal) return this.fail(start, 'a value');
    for (let index = 1; index < literal.length; index++) {
      if (start + index >= this.end) return this.fail(this.end, 'a value');
      if (this.bytes[start + index] !== literal.charCodeAt(index)) return this.fail(start, 'a value');
    }
    return start + literal.length;
  }

  /** Scans `"key"` and the colon after it, and gives where the value starts. */
  key(start: number): number {
    if (this.at(start) !== QUOTE) return this.fail(start, 'a key in double quotes');
    const end = this.string(start);
    if (end === FAILED) return FAILED;
    this.keyEnd = end;
    const colon = this.skipSpace(end);
    return this.at(colon) === COLON ? this.skipSpace(colon + 1) : this.fail(colon, 'a colon');
  }

  skipSpace(start: number): number {
    const { bytes, end } = this;
    let at = start;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (byte > 0x20 || (byte !== 0x20 && byte !== 0x0a && byte !== 0x0d && byte !== 0x09)) break;
    }
    return at;
  }

  /** The byte there, or 0 past the end. */
  at(offset: number): number {
    return offset < this.end ? this.bytes[offset] : 0;
  }

  /** The bytes as one string, from which ASCII is sliced far quicker than it is decoded. */
  latin1(): string {
    return (this.text ??= this.bytes.toString('latin1'));
  }

  /** The text of a string that has been scanned. */
  decode(start: number, end: number): string {
    return JSON.parse(this.bytes.toString('utf8', start, end));
  }

  fail(at: number, expected: string): number {
    this.faultAt = at;
    this.expected = expected;
    return FAILED;
  }

  /** The last failure, as a sentence. */
  fault(): string {
    if (this.expected === '') return `Values are nested more than ${MAX_DEPTH} deep.`;
    if (this.faultAt >= this.end) return `This is not valid JSON: it ends where ${this.expected} should follow.`;
    const found = this.bytes.toString('utf8', this.faultAt, Math.min(this.faultAt + 20, this.end)).split(/[\r\n]/)[0];
    const hint = HINTS.find(([pattern]) => pattern.test(found))?.[1] ?? '';
    return `This is not valid JSON: ${this.expected} should stand at ${found ? `\`${found}\`` : 'the end of the line'}.${hint}`;
  }

  /** Scans only the values of an object whose other bytes are those of the model. */
  private likeModel(start: number): number {
    const { view, spans, modelBase, modelSize } = this;
    if (modelSize === 0) return FAILED;
    let at = start;
    let there = this.model;
    for (let span = modelBase; span < modelBase + modelSize; span += SPAN) {
      const shift = (at - there) | 0;
      const lastWord = (spans[span + VALUE_START] - 4) | 0;
      const valueStart = (lastWord + 4 + shift) | 0;
      if (valueStart >= this.end) return FAILED;
      for (; there < lastWord; there = (there + 4) | 0) {
        if (view.getInt32(there, true) !== view.getInt32((there + shift) | 0, true)) return FAILED;
      }
      if (view.getInt32(lastWord, true) !== view.getInt32((lastWord + shift) | 0, true)) return FAILED;
      at = this.value(valueStart, 1);
      if (at === FAILED) return FAILED;
      this.addSpan(spans[span + KEY_START] + shift, spans[span + KEY_END] + shift, valueStart, at);
      there = spans[span + VALUE_END];
    }
    at = this.skipSpace(at);
    return this.at(at) === CLOSE_OBJECT ? at + 1 : FAILED;
  }

  private container(start: number, depth: number, keep: boolean): number {
    if (depth > MAX_DEPTH) return this.fail(start, '');
    const isObject = this.bytes[start] === OPEN_OBJECT;
    const closer = isObject ? CLOSE_OBJECT : CLOSE_ARRAY;
    let at = this.skipSpace(start + 1);
    if (this.at(at) === closer) return at + 1;
    for (;;) {
      const valueStart = isObject ? this.key(at) : at;
      if (valueStart === FAILED) return FAILED;
      const keyEnd = isObject ? this.keyEnd : at;
      const valueEnd = this.value(valueStart, depth);
      if (valueEnd === FAILED) return FAILED;
      if (keep) this.addSpan(at, keyEnd, valueStart, valueEnd);
      at = this.skipSpace(valueEnd);
      const next = this.at(at);
      if (next === closer) return at + 1;
      if (next !== COMMA) return this.fail(at, commaOr(closer));
      at = this.skipSpace(at + 1);
    }
  }

  private string(start: number): number {
    const { bytes, view, end } = this;
    let flags = 0;
    for (let at = start + 1; at < end; at++) {
      for (; at + 4 < end; at = (at + 4) | 0) {
        const word = view.getInt32(at, true);
        const found = stopsIn(word);
        if ((word & HIGHS) !== 0) flags |= NON_ASCII;
        if (found === 0) continue;
        at += found & 0x8080 ? (found & 0x80 ? 0 : 1) : found & 0x800000 ? 2 : 3;
        break;
      }
      const byte = bytes[at];
      if (byte === QUOTE) {
        this.flags = flags;
        return at + 1;
      }
      if (byte === BACKSLASH) {
        flags |= ESCAPED;
        const escape = this.at(++at);
        if (escape === 0x75 ? at + 4 >= end : at >= end) break;
        const known =
          escape === 0x75 ? /^[\da-f]{4}$/i.test(bytes.toString('latin1', at + 1, at + 5)) : ESCAPES.has(escape);
        if (!known) return this.fail(at - 1, 'a doubled backslash or a known escape');
      } else if (byte >= 0x80) flags |= NON_ASCII;
      else if (byte < 0x20) return this.fail(at, 'a closing quote, or an escape for this control character,');
    }
    return this.fail(end, 'a closing quote');
  }

  private number(start: number): number {
    const whole = this.bytes[start] === 0x2d ? start + 1 : start;
    let at = this.digits(whole);
    if (at > whole + 1 && this.bytes[whole] === 0x30)
      return this.fail(start, 'a number without leading zeros, or a string,');
    if (at !== FAILED && this.at(at) === 0x2e) at = this.digits(at + 1);
    this.flags = 0;
    if (at === FAILED || (this.at(at) | 0x20) !== 0x65) return at;
    this.flags = EXPONENT;
    return this.digits(this.at(at + 1) === 0x2b || this.at(at + 1) === 0x2d ? at + 2 : at + 1);
  }

  private digits(start: number): number {
    const { bytes, end } = this;
    let at = start;
    while (at < end && bytes[at] >= 0x30 && bytes[at] <= 0x39) at++;
    return at > start ? at : this.fail(start, 'a digit');
  }

  private addSpan(keyStart: number, keyEnd: number, valueStart: number, valueEnd: number): void {
    if (this.size + SPAN > this.spans.length) {
      const longer = new Int32Array(2 * this.size);
      longer.set(this.spans);
      this.spans = longer;
    }
    const { spans, size } = this;
    spans[size + KEY_START] = keyStart;
    spans[size + KEY_END] = keyEnd;
    spans[size + VALUE_START] = valueStart;
    spans[size + VALUE_END] = valueEnd;
    spans[size + FLAGS] = this.flags;
    this.size = size + SPAN;
  }
}

export function commaOr(closer: number): string {
  return `a comma or "${String.fromCharCode(closer)}"`;
}

const ESCAPES = new Set(Buffer.from('"\\/bfnrt'));

const HINTS: [RegExp, string][] = [
  [/^[\]}]/, ' JSON allows no comma before a closing bracket.'],
  [/^(\/[/*]|#)/, ' JSON allows no comments.'],
  [/^['‘’“”]/, ' JSON needs straight double quotes.'],
  [/^(NaN|Infinity|None|undefined)/, ' Write null for a missing value.'],
  [/^(True|False)/i, ' Write true and false in lower case.'],
];
