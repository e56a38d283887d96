import { dirname, join } from 'node:path';
import { StepwellError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import { didYouMean } from '../../suggestion.ts';
import type { OutputBuffer } from './output-buffer.ts';
import { templateParts } from './paths.ts';
import { prepareTarget, type Target } from './target.ts';

// One output for each value, as in `out/{region}.csv`. All rows go to one staging file, each framed with its values,
// and are dealt out at the end. So a checkpoint costs one sync, and one file is open, however many values there are.

const MAX_FILES = 10_000;

/** A frame is the length of its key, the length of its row, the key (its values as JSON), then the row. */
export const FRAME_HEAD = 8;

export function checkFileCount(files: number, path: string): void {
  if (files <= MAX_FILES) return;
  const message = `This would write more than ${MAX_FILES} files. Split by a column that has fewer values.`;
  throw new StepwellError('too-many-files', message, { place: { file: path } });
}

/** Frames each row with the values that name its file. */
export class Split {
  private readonly path: string;
  private readonly parts: string[];
  private readonly keys = new Set<string>();
  private shape: Columns | undefined;
  private indexes: number[] = [];

  /** Undefined for a path that has no placeholder. */
  static of(path: string): Split | undefined {
    const parts = templateParts(path);
    return parts.length > 1 ? new Split(path, parts) : undefined;
  }

  private constructor(path: string, parts: string[]) {
    this.path = path;
    this.parts = parts;
  }

  /** Checks the columns, where they are known, and gives a stand-in target to stage beside. */
  prepare(columns: Columns | null): Target {
    if (columns) this.turnTo(columns);
    const folder = dirname(`${this.parts[0]}_`);
    const name = this.path.slice(folder.length).replace(/[^\p{L}\d.]+/gu, '_');
    return { path: prepareTarget(join(folder, name)).path, mode: 0o600 };
  }

  openFrame(row: Row, out: OutputBuffer): number {
    if (row.columns !== this.shape) this.turnTo(row.columns);
    const key = JSON.stringify(this.indexes.map((index) => row.text(index)));
    checkFileCount(this.keys.add(key).size, this.path);
    const frame = out.length;
    out.reserve(FRAME_HEAD);
    out.length += FRAME_HEAD;
    out.text(key);
    out.view.setUint32(frame, out.length - frame - FRAME_HEAD);
    return frame;
  }

  closeFrame(frame: number, out: OutputBuffer): void {
    out.view.setUint32(frame + 4, out.length - frame - FRAME_HEAD - out.view.getUint32(frame));
  }

  private turnTo(columns: Columns): void {
    this.indexes = this.parts
      .filter((_, at) => at % 2)
      .map((name) => {
        if (columns.indexOf(name) >= 0) return columns.indexOf(name);
        const hint = didYouMean(name, columns.names) || ` They have ${columns.names.join(', ')}.`;
        const message = `The rows to be written have no column "${name}" to name the files after.${hint}`;
        throw new StepwellError('missing-column', message, { place: { file: this.path } });
      });
    this.shape = columns;
  }
}
