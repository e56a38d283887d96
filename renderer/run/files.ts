import type { ExecutionView } from '../../main/api/types.ts';
import { type Answer, call } from '../host/api.ts';
import { isAbsolutePath } from '../language/paths.ts';
import { isLive } from '../language/status.ts';

export interface RunFile extends Omit<Answer<'files'>[number], 'role'> {
  /** `interim` was written by one step for another. `named` is only known from a parameter. */
  role: 'wrote' | 'interim' | 'read' | 'named';
}

const ORDER: RunFile['role'][] = ['wrote', 'interim', 'read', 'named'];

/** A job's own code reports no files, so those that its parameters name stand in. One that changed as it ran is its output. */
async function namedFiles(run: ExecutionView, known: Set<string>): Promise<RunFile[]> {
  const paths = new Set(Object.values(run.parameters).filter((value) => isAbsolutePath(value) && !known.has(value)));
  const found = await Promise.all([...paths].map((path) => call('inspectPath', { path })));
  return found.flatMap(({ path, kind, size, modified }) => {
    const written = modified! >= run.createTime && modified! <= (run.endTime ?? 0) + 1;
    return kind === 'file' ? { step: '', path, role: written ? 'wrote' : 'named', size: size! } : [];
  });
}

/** What a run's instance read and wrote, with its results first. */
export async function filesOf(run: ExecutionView): Promise<RunFile[]> {
  const used = await call('files', { executionId: run.executionId });
  const lastRead = new Map(used.flatMap(({ path, role }, index) => (role === 'read' ? [[path, index] as const] : [])));
  const files = used.map((file, index): RunFile =>
    file.role === 'wrote' && index < (lastRead.get(file.path) ?? 0) ? { ...file, role: 'interim' } : file,
  );
  const named = isLive(run.status) ? [] : await namedFiles(run, new Set(used.map(({ path }) => path)));
  return [...files, ...named].sort((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role));
}
