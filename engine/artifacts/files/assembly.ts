import fs from 'node:fs';
import { explainFileError } from '../../errors.ts';
import { Columns } from '../../rows/columns.ts';
import { syncFile } from '../../storage/disk.ts';
import { checksumOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext, Publication, StagedFile } from '../built-in.ts';
import { Alignment, refuseFurtherColumns } from './alignment.ts';
import { gzipped } from './gzip.ts';
import type { OutputBuffer } from './output-buffer.ts';
import type { OutputEncoding } from './output-encoding.ts';
import type { Encoder, OutputFormat, Staged } from './output-format.ts';
import { isGzip } from './paths.ts';
import { type Piece, restoreColumns, sameNames, stretchesOf } from './piece.ts';
import { Staging } from './staging.ts';
import { prepareTarget, stagingMode, stagingPath } from './target.ts';

export interface Recipe {
  format: OutputFormat;
  encoding: OutputEncoding;
  context: BuiltInContext;
}

/** Writes all that comes before the first row, and gives its length. */
export function startPiece(out: OutputBuffer, { header = '' }: Encoder, { mark }: OutputEncoding): number {
  out.append(mark);
  out.text(header);
  return mark.length + Buffer.byteLength(header);
}

async function appendRealigned(piece: Piece, columns: Columns, whole: Staging, { format }: Recipe): Promise<void> {
  const encoder = format.encoder(columns);
  const alignment = new Alignment(columns);
  // Reading goes on to the end of the file, where a writer may have left what it never committed.
  new Staging(piece.file).close();
  for (const stretch of stretchesOf(piece)) {
    let left = stretch.rows;
    for await (const rows of format.table!.readBack(piece.file.path, restoreColumns(stretch.columns), stretch.start)) {
      for (const row of rows.slice(0, left)) encoder.write(alignment.align(row), whole.buffer);
      whole.mark();
      whole.flushIfFull();
      if ((left -= rows.length) <= 0) break;
    }
  }
}

/** A table has the columns of the first piece that has any, as it would in a serial run. */
export function checkColumnsFit(pieces: Piece[], output: string): void {
  const table = pieces.find(({ columns }) => columns)?.columns;
  for (const { columns, place } of pieces.flatMap(stretchesOf)) {
    refuseFurtherColumns(
      table!,
      restoreColumns(columns),
      () => (place?.file ? place : { file: output }),
      ', and start a fresh run',
    );
  }
}

/** Grows the first piece into the whole text. That saves copying it, and its own bytes stay valid for another try. */
async function join(pieces: Piece[], recipe: Recipe): Promise<{ file: StagedFile; columns: Columns; rows: number }> {
  const [first, ...others] = pieces.slice(
    Math.max(
      0,
      pieces.findIndex(({ columns }) => columns),
    ),
  );
  const columns = first.columns ? restoreColumns(first.columns) : new Columns([]);
  const encoder = recipe.format.encoder(columns);
  const whole = new Staging(first.file);
  try {
    if (!first.columns) startPiece(whole.buffer, encoder, recipe.encoding);
    let { rows } = first;
    for (const piece of others.filter((other) => other.rows > 0)) {
      if (rows > 0) whole.buffer.text(encoder.separator ?? '');
      rows += piece.rows;
      if (recipe.format.table && (piece.widenings || !sameNames(piece.columns, columns))) {
        await appendRealigned(piece, columns, whole, recipe);
      } else {
        await whole.appendFile(piece.file, piece.bodyStart);
      }
    }
    whole.append(Buffer.from(encoder.footer ?? ''));
    return { file: await whole.seal(), columns, rows };
  } finally {
    whole.close();
  }
}

/** Recodes and packs a file into another. */
async function convert(
  from: StagedFile,
  to: Staging,
  { recode }: Partial<OutputEncoding>,
  gzip: boolean,
): Promise<StagedFile> {
  try {
    const stored = fs.createReadStream(from.path, { highWaterMark: 1 << 20 });
    const bytes = recode ? recode(stored) : stored;
    for await (const block of gzip ? gzipped(bytes) : bytes) to.append(block);
    return await to.seal();
  } finally {
    to.close();
  }
}

async function build(staged: Staged, path: string, { format }: Recipe): Promise<StagedFile> {
  fs.rmSync(path, { force: true });
  await format.build!(staged, path);
  syncFile(path);
  return { path, size: fs.statSync(path).size, checksum: await checksumOf(path) };
}

/** Makes one complete output, beside its target, from its pieces in order. */
export async function assembleOutput(output: string, pieces: Piece[], recipe: Recipe): Promise<Publication> {
  const { format, encoding, context } = recipe;
  const target = prepareTarget(output);
  const [built, converted] = ['built', 'converted'].map((role) => stagingPath(target.path, context, role));
  let kept: string | undefined;
  try {
    if (format.table) checkColumnsFit(pieces, output);
    const { file: joined, columns, rows } = await join(pieces, recipe);
    let file = joined;
    if (format.build) file = await build({ path: file.path, columns, rows, target: target.path }, built, recipe);
    if (encoding.recode || isGzip(output)) {
      const to = new Staging({ path: converted, size: 0, checksum: 0 }, stagingMode(target));
      file = await convert(file, to, encoding, isGzip(output));
    }
    if (target.mode !== undefined) fs.chmodSync(file.path, target.mode);
    kept = file.path;
    return { ...file, target: target.path, rows };
  } catch (error) {
    throw explainFileError(error, output);
  } finally {
    for (const path of [built, converted]) if (path !== kept) fs.rmSync(path, { force: true });
  }
}
