import fs from 'node:fs';
import { StepwellError } from '../../errors.ts';
import type { Publication } from '../built-in.ts';
import { assembleOutput, checkColumnsFit, type Recipe } from './assembly.ts';
import { startPiece } from './join.ts';
import { OutputBuffer } from './output-buffer.ts';
import type { Encoder } from './output-format.ts';
import { templateParts } from './paths.ts';
import { blocksOf, type Piece, restoreColumns, sameNames, type StoredColumns, stretchesOf } from './piece.ts';
import { checkFileCount, FRAME_HEAD } from './split.ts';
import { SplitNames } from './split-names.ts';
import { Staging } from './staging.ts';
import { prepareTarget, stagingMode, stagingPath, type Target } from './target.ts';

const MAX_BUFFERED = 16 << 20;

interface Shape {
  columns: StoredColumns;
  encoder: Encoder;
}

/** One of the outputs, while rows are dealt out to it. It gets a further piece where their columns change. */
class Portion {
  readonly output: string;
  readonly pieces: Piece[] = [];
  private readonly target: Target;
  private readonly recipe: Recipe;
  private shape!: Shape;
  private buffer: OutputBuffer | undefined;

  constructor(output: string, shape: Shape, recipe: Recipe) {
    this.output = output;
    this.target = prepareTarget(output);
    this.recipe = recipe;
    this.startPiece(shape);
  }

  add(row: Buffer, shape: Shape): void {
    if (shape !== this.shape) this.startPiece(shape);
    const buffer = (this.buffer ??= new OutputBuffer());
    if (this.pieces.at(-1)!.rows++ > 0 && shape.encoder.separator) buffer.text(shape.encoder.separator);
    buffer.append(row);
  }

  store(): void {
    if (!this.buffer) return;
    const piece = this.pieces.at(-1)!;
    const staging = new Staging(piece.file, stagingMode(this.target));
    try {
      staging.append(this.buffer.bytes.subarray(0, this.buffer.length));
      piece.file = staging.stored();
      this.buffer = undefined;
    } finally {
      staging.close();
    }
  }

  private startPiece(shape: Shape): void {
    this.store();
    this.shape = shape;
    const path = stagingPath(this.target.path, this.recipe.context, `dealt${this.pieces.length}`);
    const bodyStart = startPiece((this.buffer = new OutputBuffer()), shape.encoder, this.recipe.encoding);
    this.pieces.push({ file: { path, size: 0, checksum: 0 }, columns: shape.columns, bodyStart, rows: 0 });
  }
}

async function eachFrame({ file }: Piece, take: (key: string, row: Buffer) => void): Promise<void> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const block of blocksOf(file.path, 0, file.size)) {
    const bytes = Buffer.concat([rest, block]);
    let at = 0;
    while (at + FRAME_HEAD <= bytes.length) {
      const start = at + FRAME_HEAD + bytes.readUint32BE(at);
      const end = start + bytes.readUint32BE(at + 4);
      if (end > bytes.length) break;
      take(bytes.toString('utf8', at + FRAME_HEAD, start), bytes.subarray(start, end));
      at = end;
    }
    rest = bytes.subarray(at);
  }
}

function refuseInput(output: string, key: string, { context }: Recipe): void {
  const own = context.declaredFiles().filter(({ step }) => step === context.step.stepName);
  if (!own.some(({ direction, path }) => direction === 'input' && path === output)) return;
  const message = `The rows for ${key.slice(1, -1)} would be written over this input. Write to another folder.`;
  throw new StepwellError('file-error', message, { place: { file: output } });
}

async function deal(path: string, framed: Piece[], portions: Map<string, Portion>, recipe: Recipe): Promise<void> {
  const names = new SplitNames(templateParts(path));
  const shapes: Shape[] = [];
  const storeAll = (): void => portions.forEach((portion) => portion.store());
  let buffered = 0;
  const turnTo = (columns: StoredColumns | null | undefined): void => {
    if (!columns || sameNames(shapes.at(-1)?.columns, columns)) return;
    shapes.push({ columns, encoder: recipe.format.encoder(restoreColumns(columns)) });
  };
  if (recipe.format.table) checkColumnsFit(framed, path);
  for (const piece of framed) {
    const changes = new Map(stretchesOf(piece).map(({ firstRow, columns }) => [firstRow, columns]));
    let count = 0;
    turnTo(piece.columns);
    await eachFrame(piece, (key, row) => {
      turnTo(changes.get(count++));
      if (!portions.has(key)) {
        checkFileCount(portions.size + 1, path);
        const output = names.claim(JSON.parse(key));
        refuseInput(output, key, recipe);
        portions.set(key, new Portion(output, shapes[0], recipe));
      }
      portions.get(key)!.add(row, shapes.at(-1)!);
      if ((buffered += row.length) < MAX_BUFFERED) return;
      storeAll();
      buffered = 0;
    });
  }
  storeAll();
}

/** Deals framed rows out to the files that their values name, and makes each of those complete. */
export async function assembleSplit(path: string, framed: Piece[], recipe: Recipe): Promise<Publication[]> {
  const portions = new Map<string, Portion>();
  const publications: Publication[] = [];
  let kept = new Set<string>();
  try {
    await deal(path, framed, portions, recipe);
    for (const { output, pieces } of portions.values()) publications.push(await assembleOutput(output, pieces, recipe));
    kept = new Set(publications.map((publication) => publication.path));
    return publications;
  } finally {
    const dealt = [...portions.values()].flatMap(({ pieces }) => pieces.map(({ file }) => file));
    for (const file of [...dealt, ...publications]) if (!kept.has(file.path)) fs.rmSync(file.path, { force: true });
  }
}
