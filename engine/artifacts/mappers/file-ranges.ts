import { availableParallelism } from 'node:os';
import { stampOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext, BuiltInMapper, BuiltInPlan } from '../built-in.ts';
import type { FileReader, ReaderShare } from '../files/file-reader.ts';
import { mayCutFoot } from '../files/trailer.ts';
import { countsItems, wholeInput } from './step-reader.ts';

/** Below this, starting a thread takes longer than it saves. */
const SMALLEST_SHARE = 1 << 20;

/** The shares are equal: the step's own thread starts first, and then has the second piece to copy. */
function rangesOf({ file, format }: FileReader, whole: ReaderShare, count: number): ReaderShare[] {
  if (!file?.plain || !format.recordAfter) return [whole];
  const { size } = file.stamp;
  const cuts = [0];
  for (let part = 1; part < count; part++) {
    const offset = Math.floor((size * part) / count);
    const cut = offset < cuts.at(-1)! ? undefined : format.recordAfter(file, offset);
    if (cut !== undefined && cut < size && !mayCutFoot(file, cut)) cuts.push(cut);
  }
  if (cuts.length === 1) return [whole];
  return cuts.map((start, part) => ({
    ...whole,
    range: { start, end: cuts[part + 1] ?? size },
    settled: file.settled,
  }));
}

/** Each file goes to the share in which its middle falls. */
function runsOf(whole: ReaderShare, sizes: number[], count: number): ReaderShare[] {
  const total = sizes.reduce((sum, size) => sum + size, 1);
  const runs = new Map<number, string[]>();
  let before = 0;
  whole.files.forEach((path, index) => {
    const run = Math.floor(((before + sizes[index] / 2) / total) * count);
    before += sizes[index];
    if (!runs.has(run)) runs.set(run, []);
    runs.get(run)!.push(path);
  });
  return [...runs.values()].map((files) => ({ ...whole, files }));
}

export function fileRanges(
  { partitions, threads = availableParallelism() }: { partitions?: number; threads?: number },
  context: BuiltInContext,
): BuiltInMapper {
  async function mapPartitions(): Promise<BuiltInPlan> {
    const { reader, whole } = await wholeInput(context, 'Use csvReader, or another mapper.');
    const stamps = new Map(whole.files.map((path) => [path, stampOf(path)!]));
    const sizeOf = (files: string[]): number => files.reduce((sum, path) => sum + stamps.get(path)!.size, 0);
    const count = partitions ?? Math.min(threads, Math.floor(sizeOf(whole.files) / SMALLEST_SHARE));
    let shares = [whole];
    if (count > 1 && !countsItems(reader)) {
      const sizes = whole.files.map((path) => sizeOf([path]));
      shares = sizes.length > 1 ? runsOf(whole, sizes, count) : rangesOf(reader, whole, count);
    }
    if (count > 1 && shares.length === 1) {
      context.note(
        'fileRanges made one partition. It cuts uncompressed UTF-8 CSV, JSON Lines, fixed width and lines, read with no firstItem or lastItem.',
      );
    }
    return {
      partitions: shares.length,
      threads,
      shares,
      sizes: shares.map(({ range, files }) => (range ? range.end - range.start : sizeOf(files))),
      // Only a cut would be moved by an edit: the readers of whole files keep track of them.
      inputs: shares[0].range ? [{ path: reader.file!.path, stamp: reader.file!.stamp }] : [],
    };
  }
  return { mapPartitions };
}
