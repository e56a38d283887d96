import fs from 'node:fs';
import type { FileReadResult } from 'node:fs/promises';
import type { Place } from '../../errors.ts';
import { type CellKind, Columns, type Spelling } from '../../rows/columns.ts';
import type { StagedFile, WriterCheckpoint } from '../built-in.ts';
import { threadSpares } from './spare-buffers.ts';
import type { WrittenSpellings } from './written-spellings.ts';

/** `Columns` as plain JSON. */
export interface StoredColumns {
  names: readonly string[];
  spelling: Spelling;
  kinds: (CellKind | null)[];
}

/** Rows of a piece that have the same columns, from a byte and a row on. */
export interface Stretch {
  columns: StoredColumns;
  start: number;
  firstRow: number;
  /** Of the row that brought a further column. */
  place?: Place;
}

/** What a writer's checkpoint says of its staging file. */
export interface PiecePosition {
  /** Null until they are known, and with them the header. */
  columns: StoredColumns | null;
  /** Where the header ends. */
  bodyStart: number;
  rows: number;
  /** Where a later partition met further columns. Only the join knows whether the output has them. */
  widenings?: readonly Stretch[];
  spellings?: WrittenSpellings;
}

/** A header, then rows with separators between them: what one writer staged for one output. */
export interface Piece extends PiecePosition {
  file: StagedFile;
}

export function pieceOf({ position, staged }: WriterCheckpoint): Piece {
  return { ...(position as PiecePosition), file: staged[0] };
}

export function stretchesOf({ columns, bodyStart, rows, widenings = [] }: Piece): (Stretch & { rows: number })[] {
  const stretches = columns ? [{ columns, start: bodyStart, firstRow: 0 }, ...widenings] : [];
  return stretches
    .map((stretch, at) => ({ ...stretch, rows: (stretches[at + 1]?.firstRow ?? rows) - stretch.firstRow }))
    .filter((stretch) => stretch.rows > 0);
}

export function storeColumns({ names, spelling, kinds }: Columns): StoredColumns {
  return { names, spelling, kinds: Array.from(kinds, (kind) => kind ?? null) };
}

export function restoreColumns({ names, spelling, kinds }: StoredColumns): Columns {
  return new Columns(
    names,
    spelling,
    kinds.map((kind) => kind ?? undefined),
  );
}

export function sameNames(...[a, b]: ({ names: readonly string[] } | null | undefined)[]): boolean {
  return JSON.stringify(a?.names) === JSON.stringify(b?.names);
}

/** A file's bytes from `start` to `end`. The next block is read while one is in use, and the one after overwrites it. */
export async function* blocksOf(path: string, start: number, end: number): AsyncGenerator<Buffer> {
  const file = await fs.promises.open(path);
  const size = Math.min(1 << 20, end - start);
  const blocks = [Buffer.from(threadSpares.take(size)), Buffer.from(threadSpares.take(size))];
  const readAt = (at: number): Promise<FileReadResult<Buffer>> => {
    const reading = file.read(blocks.reverse()[0], 0, Math.min(size, end - at), at);
    // It is awaited later, or not at all if the caller gives up.
    reading.catch(() => {});
    return reading;
  };
  try {
    for (let at = start, reading = readAt(at); at < end;) {
      const { buffer, bytesRead } = await reading;
      if (bytesRead === 0) throw new Error(`The staging file ${path} has been cut short. Run the job again.`);
      reading = readAt((at += bytesRead));
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
    for (const { buffer } of blocks) threadSpares.giveBack(buffer);
  }
}
