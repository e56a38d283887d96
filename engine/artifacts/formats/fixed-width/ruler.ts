import { converterFor, isUtf8Name } from '../../files/encodings.ts';

export type Unit = 'characters' | 'bytes';

/** Something about the UTF-8 character that starts at `at`. */
type CharacterTrait<Value> = (bytes: Buffer, at: number) => Value;

export function characterLength(firstByte: number): number {
  return firstByte < 0xc0 ? 1 : firstByte < 0xe0 ? 2 : firstByte < 0xf0 ? 3 : 4;
}

/** Decodes each different character only once. */
export function perCharacter<Value>(compute: (character: string) => Value): CharacterTrait<Value> {
  const known = new Map<number, Value>();
  return (bytes, at) => {
    const end = at + characterLength(bytes[at]);
    let key = 0;
    for (let next = at; next < end; next++) key = (key << 8) | bytes[next];
    let value = known.get(key);
    if (value === undefined) known.set(key, (value = compute(bytes.toString('utf8', at, end))));
    return value;
  };
}

/** Measures UTF-8 text as a layout counts it. */
export class Ruler {
  /** The places that a space takes: two bytes in UTF-16. */
  readonly space: number;
  private readonly sizeOf: CharacterTrait<number>;
  private start = 0;
  private end = 0;
  private length = 0;
  /** How many places at the start of the text are a byte each. */
  private plain = 0;
  /** For each place after those, where its character starts; -1 if it is not that character's first. */
  private readonly starts: number[] = [];

  private constructor(sizeOf: CharacterTrait<number>) {
    this.sizeOf = sizeOf;
    this.space = sizeOf(Buffer.from(' '), 0);
  }

  static async of(unit: Unit, encoding = 'utf-8'): Promise<Ruler> {
    if (unit === 'characters') return new Ruler(() => 1);
    if (isUtf8Name(encoding)) return new Ruler((bytes, at) => characterLength(bytes[at]));
    const iconv = await converterFor(encoding);
    return new Ruler(perCharacter((character) => iconv.encode(character, encoding, { addBOM: false }).length));
  }

  /** How many places the text takes. */
  measure(bytes: Buffer, start = 0, end = bytes.length): number {
    let at = start;
    if (this.space === 1) while (at < end && bytes[at] < 0x80) at++;
    this.start = start;
    this.end = end;
    this.plain = at - start;
    let more = 0;
    for (; at < end; at += characterLength(bytes[at])) {
      this.starts[more++] = at;
      for (let size = this.sizeOf(bytes, at); size > 1; size--) this.starts[more++] = -1;
    }
    return (this.length = this.plain + more);
  }

  /** Where a place of the text last measured is in its bytes; -1 if a character lies across it. */
  offsetOf(place: number): number {
    if (place >= this.length) return this.end;
    return place < this.plain ? this.start + place : this.starts[place - this.plain];
  }
}
