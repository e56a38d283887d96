import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { explainFileError } from '../../../errors.ts';
import { decodeCodes } from '../xml/codes.ts';
import { temporaryPath, type WorkbookZip } from './workbook-zip.ts';

const MAX_STRINGS = 30_000_000;
const MAX_BYTES = 4 * 2 ** 30 - 1;
/** Text beyond this goes to a temporary file. It is more than the longest string that the parser lets through. */
const IN_MEMORY = 64 * 2 ** 20;
/** Strings are listed in order of first use, so those that repeat come early. */
const CACHED = 20_000;

/** The texts that a workbook's cells refer to by number. */
export class SharedStrings {
  private count = 0;
  private ends = new Uint32Array(1024);
  private memory = Buffer.alloc(0);
  private held = 0;
  private spilled = 0;
  private spill: number | undefined;
  private readonly cache: (string | undefined)[] = Array.from({ length: CACHED });

  async load(zip: WorkbookZip, part: string, inMemory = IN_MEMORY): Promise<void> {
    this.memory = Buffer.allocUnsafe(Math.min(zip.sizeOf(part), inMemory));
    let text = '';
    let inText = false;
    let phonetic = false;
    const mark = (name: string, inside: boolean): void => {
      if (name === 't') inText = inside && !phonetic;
      else if (name === 'rPh') phonetic = inside;
    };
    const close = (name: string): void => {
      if (name !== 'si') return mark(name, false);
      if (this.count === MAX_STRINGS) throw zip.pastLimit(`more than ${MAX_STRINGS} different texts`);
      this.add(text);
      text = '';
    };
    const append = (more: string): void => {
      if (inText) text += more;
      if (text.length > IN_MEMORY / 4) throw zip.pastLimit(`a text of more than ${IN_MEMORY / 4} characters`);
    };
    await zip.parse(part, { open: (name) => mark(name, true), text: append, close }, MAX_BYTES);
  }

  get(index: number): string | undefined {
    if (!(index >= 0 && index < this.count)) return undefined;
    return index < CACHED ? (this.cache[index] ??= this.read(index)) : this.read(index);
  }

  close(): void {
    if (this.spill !== undefined) fs.closeSync(this.spill);
    this.spill = undefined;
  }

  private add(text: string): void {
    if (this.held + Buffer.byteLength(text) > this.memory.length) this.moveToFile();
    this.held += this.memory.write(text, this.held);
    if (this.count === this.ends.length) {
      const longer = new Uint32Array(2 * this.count);
      longer.set(this.ends);
      this.ends = longer;
    }
    this.ends[this.count++] = this.spilled + this.held;
  }

  private moveToFile(): void {
    try {
      if (this.spill === undefined) {
        const path = temporaryPath();
        this.spill = fs.openSync(path, 'wx+', 0o600);
        // With no name, the file goes when the process does, however that ends.
        fs.unlinkSync(path);
      }
      fs.writeFileSync(this.spill, this.memory.subarray(0, this.held));
    } catch (error) {
      throw explainFileError(error, tmpdir());
    }
    this.spilled += this.held;
    this.held = 0;
  }

  private read(index: number): string {
    const start = index === 0 ? 0 : this.ends[index - 1];
    const end = this.ends[index];
    if (start >= this.spilled)
      return decodeCodes(this.memory.toString('utf8', start - this.spilled, end - this.spilled));
    const bytes = Buffer.allocUnsafe(end - start);
    fs.readSync(this.spill!, bytes, 0, bytes.length, start);
    return decodeCodes(bytes.toString());
  }
}
