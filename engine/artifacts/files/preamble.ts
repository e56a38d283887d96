import { DataError } from '../../errors.ts';
import type { Origin } from '../../rows/row.ts';
import type { Preamble } from '../built-in.ts';
import type { InputFile } from './input-file.ts';
import type { Batch, InputFormat } from './input-format.ts';

const HEAD_SIZES = [1 << 16, 1 << 22];

interface FirstRecord extends Origin {
  names: readonly string[];
  /** Only in a text format. */
  encoding: string | undefined;
  sheet: Batch['sheet'];
}

function firstIn({ entries, columns, sheet }: Batch, { path, encoding }: InputFile): FirstRecord | undefined {
  const entry = entries.find((candidate) => typeof candidate !== 'string');
  if (entry === undefined) return undefined;
  const origin = entry instanceof DataError ? { ...entry.place, raw: entry.raw } : entry.origin();
  const { file = path, line = 1, raw = '' } = origin ?? {};
  const names = (entry instanceof DataError ? columns : entry.columns)?.names ?? [];
  return { file, line, raw: raw.slice(0, 100), names, encoding, sheet };
}

function textBefore(text: string, { line, raw }: FirstRecord): string | undefined {
  const lineBreak = /\r\n?|\n/g;
  for (let passed = 1; passed < line; passed++) if (!lineBreak.test(text)) return undefined;
  const start = text.indexOf(raw, lineBreak.lastIndex);
  return start < 0 ? undefined : text.slice(0, start);
}

/** Knows what stands before the first record of each of a reader's files, for when one of them has rejects. */
export class Preambles {
  /** By the name that rejects give their file, which may include a sheet's. */
  private readonly firsts = new Map<string, FirstRecord>();
  /** The files that were taken up past their start. */
  private readonly joined = new Map<string, InputFile>();

  constructor(
    private readonly format: InputFormat,
    private readonly reopen: (path: string) => InputFile,
  ) {}

  see(file: InputFile, batch: Batch): void {
    if (this.firsts.has(file.path)) return;
    if (file.resumeAt || file.range?.start) return void this.joined.set(file.path, file);
    const first = firstIn(batch, file);
    if (first && !this.firsts.has(first.file)) this.firsts.set(first.file, first);
  }

  async of(path: string): Promise<Preamble | undefined> {
    const first = this.firsts.get(path) ?? (await this.reread(path));
    if (!first) return undefined;
    const { names, encoding, sheet } = first;
    if (encoding === undefined) return sheet && { names, sheet };
    const file = Object.assign(this.reopen(path), { encoding });
    for (const size of HEAD_SIZES) {
      const head = (await file.head(size)).toString();
      const text = textBefore(head, first);
      if (text !== undefined) return { names, text, encoding, lineBreak: /\r\n?|\n/.exec(head)?.[0] ?? '\n' };
    }
    return undefined;
  }

  private async reread(path: string): Promise<FirstRecord | undefined> {
    if (!this.joined.has(path)) return undefined;
    const file = Object.assign(this.reopen(path), { settled: this.joined.get(path)!.settled });
    for await (const batch of this.format(file)) {
      const first = firstIn(batch, file);
      if (first) return first;
    }
    return undefined;
  }
}
