import type { ExecutionView } from '../../main/api/types.ts';
import { saveAs } from '../files/delivery.ts';
import { call } from '../host/api.ts';
import { baseName } from '../language/paths.ts';

/** Saves the rows in their input's own format, so that they can be fixed and fed back. */
export async function exportRejects({ executionId, jobName }: ExecutionView, step: string | undefined): Promise<void> {
  const [first] = (await call('rejects', { executionId, step, limit: 1 })).rejects;
  const input = baseName(first?.file ?? jobName).replace(/\.gz$| \[.*\]$/i, '');
  const [, stem, extension = '.txt'] = /^(.*?)(\.\w+)?$/s.exec(input)!;
  await saveAs('Export the rejected rows', `${stem}-rejects${extension}`, async (file) =>
    (await call('exportRejects', { executionId, step, file })).map((saved) => saved.file),
  );
}
