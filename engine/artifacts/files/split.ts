import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { StepwellError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import { didYouMean } from '../../suggestion.ts';
import type { BuiltInContext, Publication } from '../built-in.ts';
import { assembleOutput, type Recipe, startPiece } from './assembly.ts';
import { OutputBuffer } from './output-buffer.ts';
import { templateParts } from './paths.ts';
import { blocksOf, type Piece, restoreColumns } from './piece.ts';
import { SplitNames } from './split-names.ts';
import { Staging } from './staging.ts';
import { prepareTarget, stagingMode, stagingPath, type Target } from './target.ts';

export const MAX_SPLIT_FILES = 10_000;
const MAX_BUFFERED = 16 << 20;

// A frame is the length of its key, the length of its row, the key (its values as JSON), then the row.
const FRAME_HEAD = 8;

/** One of the outputs, while rows are dealt out to it. */
interface Portion {
  output: string;
  target: Target;
  pieces: Piece[];
  buffer: OutputBuffer | undefined;
}

/**
 * One output for each value, as in `out/{region}.csv`. All rows go to one staging file, each framed with its values,
 * and are dealt out at the end. So a checkpoint costs one sync, and one file is open, however many values there are.
 */
export class Split {
  private readonly path: string;
  private readonly parts: string[];
  private readonly context: BuiltInContext;
  private readonly keys = new Set<string>();
  private shape: Columns | undefined;
  private indexes: number[] = [];

  static of(path: string, context: BuiltInContext): Split | undefined {
    return templateParts(path).length > 1 ? new Split(path, context) : undefined;
  }

  private constructor(path: string, context: BuiltInContext) {
    this.path = path;
    this.parts = templateParts(path);
    this.context = context;
  }

  /** Checks the columns, where they are known, and gives a stand-in target to stage beside. */
  prepare(columns: Columns | null): Target {
    if (columns) this.turnTo(columns);
    const name = this.path.slice(dirname(`${this.parts[0]}_`).length + 1).replace(/[^\p{L}\d.]+/gu, '_');
    return { path: prepareTarget(join(dirname(`${this.parts[0]}_`), name)).path, mode: 0o600 };
  }

  openFrame(row: Row, out: OutputBuffer): number {
    if (row.columns !== this.shape) this.turnTo(row.columns);
    const key = JSON.stringify(this.indexes.map((index) => row.text(index)));
    this.checkCount(this.keys.add(key).size);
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

  async assemble(framed: Piece[], recipe: Recipe): Promise<Publication[]> {
    const portions = new Map<string, Portion>();
    const names = new SplitNames(this.parts);
    const publications: Publication[] = [];
    let kept = new Set<string>();
    try {
      for (const piece of framed.filter(({ rows }) => rows > 0)) await this.deal(piece, portions, names, recipe);
      for (const { output, pieces } of portions.values())
        publications.push(await assembleOutput(output, pieces, recipe));
      kept = new Set(publications.map(({ path }) => path));
      return publications;
    } finally {
      const made = [...portions.values()].flatMap(({ pieces }) => pieces.map(({ file }) => file));
      for (const { path } of [...made, ...publications]) if (!kept.has(path)) fs.rmSync(path, { force: true });
    }
  }

  private async deal(framed: Piece, portions: Map<string, Portion>, names: SplitNames, recipe: Recipe): Promise<void> {
    const encoder = recipe.format.encoder(restoreColumns(framed.columns!));
    const shape = JSON.stringify(framed.columns!.names);
    const fitting = new Set<Portion>();
    let buffered = 0;
    let rest: Buffer = Buffer.alloc(0);
    for await (const block of blocksOf(framed.file.path, 0, framed.file.size)) {
      const bytes = Buffer.concat([rest, block]);
      let at = 0;
      while (at + FRAME_HEAD <= bytes.length) {
        const start = at + FRAME_HEAD + bytes.readUint32BE(at);
        const end = start + bytes.readUint32BE(at + 4);
        if (end > bytes.length) break;
        const key = bytes.toString('utf8', at + FRAME_HEAD, start);
        const portion = portions.get(key) ?? this.addPortion(key, portions, names);
        const buffer = (portion.buffer ??= new OutputBuffer());
        if (!fitting.has(portion) && JSON.stringify(portion.pieces.at(-1)?.columns!.names) !== shape) {
          const path = stagingPath(portion.target.path, this.context, `dealt${portion.pieces.length}`);
          const bodyStart = startPiece(buffer, encoder, recipe.encoding);
          portion.pieces.push({ file: { path, size: 0, checksum: 0 }, columns: framed.columns, bodyStart, rows: 0 });
        }
        fitting.add(portion);
        if (portion.pieces.at(-1)!.rows++ > 0 && encoder.separator) buffer.text(encoder.separator);
        buffer.append(bytes.subarray(start, end));
        at = end;
      }
      rest = bytes.subarray(at);
      if ((buffered += at) < MAX_BUFFERED) continue;
      await store(fitting);
      buffered = 0;
    }
    await store(fitting);
  }

  private addPortion(key: string, portions: Map<string, Portion>, names: SplitNames): Portion {
    this.checkCount(portions.size + 1);
    const output = names.claim(JSON.parse(key));
    if (
      this.context
        .declaredFiles()
        .some(
          ({ direction, path, step }) =>
            direction === 'input' && path === output && step === this.context.step.stepName,
        )
    ) {
      const message = `The value ${key.slice(1, -1)} would have its rows written over this input. Write to another folder.`;
      throw new StepwellError('file-error', message, { place: { file: output } });
    }
    const portion = { output, target: prepareTarget(output), pieces: [], buffer: undefined };
    portions.set(key, portion);
    return portion;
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

  private checkCount(files: number): void {
    if (files <= MAX_SPLIT_FILES) return;
    const message = `This would write more than ${MAX_SPLIT_FILES} files. Split by a column that has fewer values.`;
    throw new StepwellError('too-many-files', message, { place: { file: this.path } });
  }
}

async function store(portions: Iterable<Portion>): Promise<void> {
  for (const portion of portions) {
    if (!portion.buffer) continue;
    const piece = portion.pieces.at(-1)!;
    const staging = new Staging(piece.file, stagingMode(portion.target));
    try {
      staging.append(portion.buffer.bytes.subarray(0, portion.buffer.length));
      piece.file = staging.stored();
      portion.buffer = undefined;
    } finally {
      await staging.close();
    }
  }
}
