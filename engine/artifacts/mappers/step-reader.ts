import { StepwellError } from '../../errors.ts';
import type { BuiltInContext } from '../built-in.ts';
import { FileReader, type ReaderShare } from '../files/file-reader.ts';

/** The step's reader, and a share that holds all of its input. `remedy` is for a step that has no such reader. */
export async function wholeInput(
  context: BuiltInContext,
  remedy: string,
): Promise<{ reader: FileReader; whole: ReaderShare }> {
  const { ref = '', properties = {}, place } = context.stepReader ?? {};
  const reader = properties.path === undefined ? undefined : await context.create(ref, properties).catch(unlessUsers);
  if (!(reader instanceof FileReader)) {
    const message = `This mapper divides the path of a built-in file reader, and the step has none. ${remedy}`;
    throw new StepwellError('bad-plan', message, { place });
  }
  try {
    // Opening settles the list of files, and the header of the first.
    await reader.open(null);
  } finally {
    await reader.close();
  }
  return { reader, whole: { path: reader.settings.path, files: reader.files, names: reader.columns?.names } };
}

function unlessUsers(error: unknown): undefined {
  if (error instanceof StepwellError && error.code === 'missing-artifact') return undefined;
  throw error;
}

/** Which records `firstItem` and `lastItem` mean shows only in reading from the start. */
export function countsItems({ settings }: FileReader): boolean {
  return settings.firstItem !== undefined || settings.lastItem !== undefined;
}
