import { headOf, needsEncoding } from './head.ts';

/** Windows saves in its own supersets of these. */
const AS_SAVED: Record<string, string> = { 'iso-8859-1': 'windows-1252', 'iso-8859-9': 'windows-1254' };

/** A few accented letters say little about a language, so a Latin guess must beat Western European clearly. */
const LATIN = /^(iso-8859-[29]|windows-125[047])$/;
const CLEAR_LEAD = 1.4;

async function likeliestEncoding(bytes: Buffer): Promise<string | undefined> {
  const [{ analyse }, { default: iconv }] = await Promise.all([import('chardet'), import('iconv-lite')]);
  const guesses = analyse(bytes).map(({ name, confidence }) => ({ name: name.toLowerCase(), confidence }));
  const [best] = guesses;
  if (!best || !LATIN.test(best.name)) return best && (AS_SAVED[best.name] ?? best.name);
  const western = guesses.find(({ name }) => (AS_SAVED[name] ?? name) === 'windows-1252');
  if (western && best.confidence < CLEAR_LEAD * western.confidence) return 'windows-1252';
  const readsAlike = (name: string): boolean => iconv.decode(bytes, name) === iconv.decode(bytes, best.name);
  return ['windows-1252', 'windows-1250'].find(readsAlike) ?? AS_SAVED[best.name] ?? best.name;
}

/** That of the first of the files that is not UTF-8. */
export async function guessEncoding(files: string[]): Promise<string | undefined> {
  for (const file of files) {
    const head = await headOf(file).catch(() => Buffer.alloc(0));
    if (!needsEncoding(head)) continue;
    const start = Math.max(0, head.findIndex((byte) => byte > 0x7f) - 1000) & ~3;
    return likeliestEncoding(head.subarray(start, start + (1 << 15)));
  }
  return undefined;
}
