const UNSAFE = /[\p{Cc}/\\:*?"<>|%]|^[. ]|[. ]$|^~(?=\$)/gu;
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;
const MAX_BYTES = 120;

const escaped = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** A value as part of a file name that every system accepts, and that leads to no other folder. */
function safeName(value: string): string {
  if (value === '') return '(blank)';
  const characters = [...value.slice(0, MAX_BYTES).replace(UNSAFE, escaped)];
  if (DEVICE.test(value)) characters[0] = escaped(characters[0]);
  while (Buffer.byteLength(characters.join('')) > MAX_BYTES || /[. ]/.test(characters.at(-1)!)) characters.pop();
  return characters.join('');
}

/** Gives each set of values a path of its own, also on a disk that ignores letter case and Unicode form. */
export class SplitNames {
  private readonly parts: string[];
  private readonly taken = new Set<string>();

  /** `parts` are those of `templateParts`. */
  constructor(parts: string[]) {
    this.parts = parts;
  }

  claim(values: string[]): string {
    const wanted = this.parts.map((part, at) => (at % 2 ? safeName(values[at >> 1]) : part)).join('');
    const ending = /(?:\.\w+)?(?:\.gz)?$/i.exec(this.parts.at(-1)!)![0];
    for (let count = 1; ; count++) {
      const path = count === 1 ? wanted : `${wanted.slice(0, wanted.length - ending.length)}~${count}${ending}`;
      const key = path.normalize('NFC').toUpperCase();
      if (this.taken.has(key)) continue;
      this.taken.add(key);
      return path;
    }
  }
}
