import { refDebounced } from '@vueuse/core';
import type { Ref } from 'vue';
import type { LaunchPlan, LaunchRequest, Parameter, PathFacts, PlannedFile } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { type Query, useQuery } from '../host/query.ts';
import { useLibrary } from '../stores/library.ts';
import { useRuns } from '../stores/runs.ts';

/** `facts` is missing for a pattern. */
export type CheckedFile = Pick<PlannedFile, 'role' | 'path' | 'replaces'> & { facts?: PathFacts };

export interface CheckedPlan extends LaunchPlan {
  files: (PlannedFile & CheckedFile)[];
  /** By parameter. These are known even while the form is too incomplete for `files`. */
  fields: Map<string, CheckedFile>;
}

/** Each file once. One that an earlier step writes is no input of the job's. */
function outerFiles(files: PlannedFile[]): PlannedFile[] {
  return files.filter(
    ({ path, role }, index) =>
      !files.slice(0, index).some((earlier) => earlier.path === path && (earlier.role === role || role === 'input')),
  );
}

async function checked<File extends CheckedFile>(file: File): Promise<File & CheckedFile> {
  const facts = await call('inspectPath', { path: file.path });
  return { ...file, facts: facts.kind === 'missing' && /[*?{[]/.test(file.path) ? undefined : facts };
}

export async function checkedPlan(request: LaunchRequest, parameters: Parameter[]): Promise<CheckedPlan> {
  const plan = await call('planLaunch', request);
  const fields = parameters.flatMap(({ name, type: role }) => {
    const path = plan.parameters[name];
    if (!path || (role !== 'input' && role !== 'output')) return [];
    const replaces = plan.files.find((file) => file.role === role && file.path === path)?.replaces ?? [];
    return checked({ role, path, replaces }).then((file) => [name, file] as const);
  });
  const [files, entries] = await Promise.all([Promise.all(outerFiles(plan.files).map(checked)), Promise.all(fields)]);
  return { ...plan, files, fields: new Map(entries) };
}

/** What launching would do, kept up as the form is typed in and as other runs come and go. */
export function useLaunchPlan(request: Ref<LaunchRequest>, parameters: () => Parameter[]): Query<CheckedPlan> {
  const settled = refDebounced(request, 200);
  const library = useLibrary();
  const runs = useRuns();
  return useQuery(
    () => ({ request: settled.value, revisions: [library.revision, runs.revision] }),
    (subject) => checkedPlan(subject.request, parameters()),
  );
}
