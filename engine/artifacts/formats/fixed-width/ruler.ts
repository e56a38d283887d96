import { converterFor, isUtf8Name } from '../../files/encodings.ts';

export type Unit = 'characters' | 'bytes';

/** A line that can be cut by a layout's places. */
export interface Measured {
  readonly length: number;
  /** Null if a character lies across either end. */
  slice(start: number, end: number): string | null;
}

export type Ruler = (text: string) => Measured;

function inCharacters(text: string): Measured {
  if (!/[\ud800-\udfff]/.test(text)) return text;
  const characters = [...text];
  return { length: characters.length, slice: (start, end) => characters.slice(start, end).join('') };
}

/** Measures text as a layout counts it. */
export async function rulerFor(unit: Unit, encoding = 'utf-8'): Promise<Ruler> {
  if (unit === 'characters') return inCharacters;
  const iconv = isUtf8Name(encoding) ? undefined : await converterFor(encoding);
  const sizes = new Map<string, number>();

  function sizeOf(character: string): number {
    let size = sizes.get(character);
    if (size === undefined) {
      size = iconv ? iconv.encode(character, encoding, { addBOM: false }).length : Buffer.byteLength(character);
      sizes.set(character, size);
    }
    return size;
  }

  const narrowAscii = sizeOf('a') === 1;
  return (text) => {
    if (narrowAscii && !/[\x80-\uffff]/.test(text)) return text;
    // For each byte, where in the text its character starts; -1 if it is not that character's first.
    const starts: number[] = [];
    let at = 0;
    for (const character of text) {
      starts.push(at);
      for (let size = sizeOf(character); size > 1; size--) starts.push(-1);
      at += character.length;
    }
    return {
      length: starts.length,
      slice(start, end) {
        const [from, to] = [starts[start] ?? at, starts[end] ?? at];
        return from < 0 || to < 0 ? null : text.slice(from, to);
      },
    };
  };
}
