import { refDebounced } from '@vueuse/core';
import type { Ref } from 'vue';
import type { LaunchPlan, LaunchRequest, PathFacts, PlannedFile } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { type Query, useQuery } from '../host/query.ts';
import { useLibrary } from '../stores/library.ts';
import { useRuns } from '../stores/runs.ts';

/** `facts` is missing for a pattern. */
export type CheckedFile = PlannedFile & { facts?: PathFacts };

export interface CheckedPlan extends LaunchPlan {
  files: CheckedFile[];
}

/** Each file once. One that an earlier step writes is no input of the job's. */
function outerFiles(files: PlannedFile[]): PlannedFile[] {
  return files.filter(
    ({ path, role }, index) =>
      !files.slice(0, index).some((earlier) => earlier.path === path && (earlier.role === role || role === 'input')),
  );
}

export async function checkedPlan(request: LaunchRequest): Promise<CheckedPlan> {
  const plan = await call('planLaunch', request);
  const files = outerFiles(plan.files).map(async (file) =>
    file.exists === null ? file : { ...file, facts: await call('inspectPath', { path: file.path }) },
  );
  return { ...plan, files: await Promise.all(files) };
}

/** What launching would do, kept up as the form is typed in and as other runs come and go. */
export function useLaunchPlan(request: Ref<LaunchRequest>): Query<CheckedPlan> {
  const settled = refDebounced(request, 200);
  const library = useLibrary();
  const runs = useRuns();
  return useQuery(
    () => ({ request: settled.value, revisions: [library.revision, runs.revision] }),
    (subject) => checkedPlan(subject.request),
  );
}
