import { stampOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext, BuiltInMapper } from '../built-in.ts';
import { matchingFiles } from '../files/globs.ts';
import { requiredFiles } from '../files/required-files.ts';

/** What all of Spring's file readers take. */
export interface ReaderValues {
  encoding?: string;
  strict?: boolean;
  maxItemCount?: number;
  currentItemCount?: number;
}

export interface ResourceSettings {
  path: string;
  encoding: string | undefined;
  expectFiles: number | undefined;
  firstItem: number | undefined;
  lastItem: number | undefined;
}

/** The same values as the built-in readers name them. */
export async function resourceSettings(
  path: string,
  values: ReaderValues,
  context: BuiltInContext,
): Promise<ResourceSettings> {
  const { encoding, strict = true, maxItemCount: lastItem, currentItemCount } = values;
  const absent = !strict && (await matchingFiles(path, context.declaredFiles())).length === 0;
  if (absent) context.note(`No file was found at ${path}. The reader is not strict, so it read nothing.`);
  return {
    path,
    encoding,
    expectFiles: absent ? 0 : undefined,
    firstItem: currentItemCount ? currentItemCount + 1 : undefined,
    lastItem,
  };
}

/** One partition for each file. */
export async function resourcePartitioner(
  path: string,
  { keyName = 'fileName' }: { keyName?: string },
  context: BuiltInContext,
): Promise<BuiltInMapper> {
  return {
    async mapPartitions() {
      const { expectFiles } = await resourceSettings(path, { strict: !/[*?]/.test(path) }, context);
      const files = await requiredFiles({ path, expectFiles, leftovers: 'read' }, context);
      return {
        partitions: files.length,
        partitionProperties: files.map((file) => ({ [keyName]: `file:${file}` })),
        shares: [],
        sizes: files.map((file) => stampOf(file)?.size ?? 0),
        inputs: [],
      };
    },
  };
}
