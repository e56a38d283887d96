import type { Iconv } from 'iconv-lite';
import { StepwellError } from '../../errors.ts';

export const UTF8_MARK = Buffer.from('\uFEFF');

// UTF-32 comes before UTF-16, whose mark begins the same way.
const MARKS: [hex: string, encoding: string][] = [
  ['efbbbf', 'utf-8'],
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

/** The encoding that a byte order mark at the start of these bytes names. */
export function markedEncoding(start: Buffer): string | undefined {
  const hex = start.toString('hex', 0, 4);
  return MARKS.find(([mark]) => hex.startsWith(mark))?.[1];
}

export function isUtf8Name(encoding: string): boolean {
  return /^\s*utf[-_ ]?8\s*$/i.test(encoding);
}

/** Loads the converter, which UTF-8 never needs, and checks that it knows the encoding. */
export async function converterFor(encoding: string): Promise<Iconv> {
  const { default: iconv } = await import('iconv-lite');
  if (iconv.encodingExists(encoding)) return iconv;
  throw new StepwellError(
    'bad-property',
    `"${encoding}" is not a known encoding. Set encoding to a name such as utf-8, windows-1252, utf-16le or shift_jis.`,
  );
}
