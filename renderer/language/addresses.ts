import type { ExecutionView } from '../../main/api/types.ts';

// Where each screen is.

/** With `like`, the form starts from the values of that execution. */
export function launchPath(job: string, like?: number): string {
  return `/launch/${encodeURIComponent(job)}${like ? `?like=${like}` : ''}`;
}

export function libraryPath(job: string): string {
  return `/library/${encodeURIComponent(job)}`;
}

export function runPath({ executionId }: Pick<ExecutionView, 'executionId'>): string {
  return `/run/${executionId}`;
}
