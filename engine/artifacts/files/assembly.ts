import fs from 'node:fs';
import { explainFileError } from '../../errors.ts';
import { syncFile } from '../../storage/disk.ts';
import { checksumOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext, Publication, StagedFile } from '../built-in.ts';
import { refuseFurtherColumns } from './alignment.ts';
import { gzipped } from './gzip.ts';
import { Join } from './join.ts';
import type { OutputEncoding } from './output-encoding.ts';
import type { OutputFormat, Staged } from './output-format.ts';
import { isGzip } from './paths.ts';
import { type Piece, restoreColumns, stretchesOf } from './piece.ts';
import { Staging } from './staging.ts';
import { prepareTarget, stagingMode, stagingPath } from './target.ts';

export interface Recipe {
  format: OutputFormat;
  encoding: OutputEncoding;
  context: BuiltInContext;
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
export async function assembleOutput(
  output: string,
  pieces: Piece[],
  recipe: Recipe,
  join = new Join(recipe.format),
): Promise<Publication> {
  const { format, encoding, context } = recipe;
  const target = prepareTarget(output);
  const [built, converted] = ['built', 'converted'].map((role) => stagingPath(target.path, context, role));
  let kept: string | undefined;
  try {
    if (format.table) checkColumnsFit(pieces, output);
    const { file: joined, columns, rows } = await join.finish(pieces, encoding);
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
