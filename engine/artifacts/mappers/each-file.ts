import { availableParallelism } from 'node:os';
import { parse, resolve } from 'node:path';
import { StepwellError } from '../../errors.ts';
import { stampOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext, BuiltInMapper, BuiltInPlan } from '../built-in.ts';
import type { ReaderShare } from '../files/file-reader.ts';
import { requiredFiles } from '../files/required-files.ts';
import { countsItems, wholeInput } from './step-reader.ts';

interface Settings {
  path?: string;
  expectFiles?: number;
  leftovers?: 'read' | 'ignore';
  threads?: number;
}

function propertiesOf(file: string, index: number): Record<string, string | number> {
  const { dir, base } = parse(file);
  return { file, name: parse(base.replace(/\.gz$/i, '')).name, fileName: base, folder: dir, index };
}

async function readersFiles({ expectFiles }: Settings, context: BuiltInContext): Promise<ReaderShare> {
  const { reader, whole } = await wholeInput(context, 'Give eachFile a "path" of its own.');
  if (countsItems(reader)) {
    const message =
      'firstItem and lastItem count over all files, which eachFile reads side by side. Leave out one or the other.';
    throw new StepwellError('bad-plan', message, { place: context.stepReader?.place });
  }
  if (expectFiles !== undefined)
    await requiredFiles({ path: whole.path, expectFiles, leftovers: reader.settings.leftovers }, context);
  return whole;
}

export function eachFile(settings: Settings, context: BuiltInContext): BuiltInMapper {
  async function mapPartitions(): Promise<BuiltInPlan> {
    const { path, expectFiles, leftovers, threads = availableParallelism() } = settings;
    const readersPath = context.stepReader?.properties.path;
    const whole =
      path === undefined
        ? await readersFiles(settings, context)
        : { path, files: await requiredFiles({ path, expectFiles, leftovers }, context) };
    const stamps = whole.files.map((file) => stampOf(file)!);
    // A built-in reader keeps track of its own file, and allows an edit past its checkpoint.
    const tracked =
      path === undefined || (readersPath !== undefined && resolve(context.workingFolder, readersPath) === path);
    return {
      partitions: whole.files.length,
      threads,
      partitionProperties: whole.files.map(propertiesOf),
      shares: whole.files.map((file) => ({ ...whole, files: [file] })),
      sizes: stamps.map(({ size }) => size),
      inputs: tracked ? [] : whole.files.map((file, index) => ({ path: file, stamp: stamps[index] })),
    };
  }
  return { mapPartitions };
}
