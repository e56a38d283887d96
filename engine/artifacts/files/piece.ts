import fs from 'node:fs';
import { type CellKind, Columns, type Spelling } from '../../rows/columns.ts';
import type { StagedFile, WriterCheckpoint } from '../built-in.ts';

/** `Columns` as plain JSON. */
export interface StoredColumns {
  names: readonly string[];
  spelling: Spelling;
  kinds: (CellKind | null)[];
}

/** What a writer's checkpoint says of its staging file. */
export interface PiecePosition {
  /** Null until they are known, and with them the header. */
  columns: StoredColumns | null;
  /** Where the header ends. */
  bodyStart: number;
  rows: number;
}

/** A header, then rows with separators between them: what one writer staged for one output. */
export interface Piece extends PiecePosition {
  file: StagedFile;
}

export function pieceOf({ position, staged }: WriterCheckpoint): Piece {
  return { ...(position as PiecePosition), file: staged[0] };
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

/** A file's bytes from `start` to `end`. Each block is overwritten by the next. */
export async function* blocksOf(path: string, start: number, end: number): AsyncGenerator<Buffer> {
  const descriptor = fs.openSync(path, 'r');
  try {
    const block = Buffer.allocUnsafe(Math.min(1 << 20, end - start));
    for (let at = start; at < end;) {
      const count = fs.readSync(descriptor, block, 0, Math.min(block.length, end - at), at);
      if (count === 0) throw new Error(`The staging file ${path} has been cut short. Run the job again.`);
      at += count;
      yield block.subarray(0, count);
      await new Promise(setImmediate);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}
