import { whereKnown } from '../artifacts/declared-files.ts';
import { readerFor } from '../artifacts/formats/by-extension.ts';
import { StepwellError } from '../errors.ts';
import { type Intent, prepare } from '../operator/preparation.ts';
import { preview } from './previews.ts';
import { type Source, sourceSchema } from './recipe.ts';
import type { InputSample } from './views.ts';

/** How a job would read one of its inputs: with its reader's settings, or else as the extension suggests. */
export function launchSource(intent: Intent, workingFolder: string, path: string): Source {
  // The form may be half filled in, and the file can still be shown.
  const files = whereKnown(() => prepare(intent, workingFolder, Date.now()).files);
  const declared = files.find(
    (file) => file.direction === 'input' && file.path === path && sourceSchema.shape.reader.safeParse(file.ref).success,
  );
  // These count over all files, and a preview reads each by itself.
  const { expectFiles: _, firstItem: __, lastItem: ___, ...settings } = declared?.settings ?? {};
  return {
    path,
    reader: (declared?.ref ?? readerFor(path)) as Source['reader'],
    settings: Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value ?? '')])),
    outputs: files.filter(({ direction }) => direction === 'output').map((file) => file.path),
  };
}

/** An input that is not there or cannot be read is an ordinary answer here, as a form is filled in. */
export async function sampleInput(source: Source): Promise<InputSample> {
  try {
    const { columns, rows, files } = await preview('sampleSource', source);
    const problem = files.find((file) => file.problem)?.problem?.message;
    return { names: columns.map((column) => column.source), rows, problem };
  } catch (error) {
    if (error instanceof StepwellError) return { names: [], rows: [], problem: error.message };
    throw error;
  }
}
