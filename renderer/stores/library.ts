import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { useRouter } from 'vue-router';
import type { JobDetails, PackageView } from '../../main/api/types.ts';
import { call, HostError } from '../host/api.ts';
import { useConnection } from '../host/connection.ts';
import { useQuery } from '../host/query.ts';
import { launchPath, libraryPath } from '../language/addresses.ts';
import { plural } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import { useNotices } from './notices.ts';
import { useRuns } from './runs.ts';

export const useLibrary = defineStore('library', () => {
  const router = useRouter();
  const notices = useNotices();
  const runs = useRuns();
  const changes = shallowRef(0);
  const { data, error, reload } = useQuery(
    () => [changes.value, runs.revision],
    async ([revision]) => ({ revision, jobs: await call('jobs', {}) }),
  );
  /** Rises whenever a package may have changed, once `jobs` says which are still there. */
  const revision = computed(() => data.value?.revision ?? 0);
  const jobs = computed(() => data.value?.jobs.toSorted((a, b) => a.shortName.localeCompare(b.shortName)) ?? []);
  const loaded = computed(() => data.value !== undefined);
  /** The package whose Trust dialog is open. */
  const reviewing = shallowRef<PackageView>();
  const importing = shallowRef<string>();
  const importFailure = shallowRef<{ name: string; message: string }>();

  useConnection().onEvent((event) => event.type === 'changed' && event.subject === 'library' && changes.value++);
  // A linked package is edited in other programs.
  addEventListener('focus', () => changes.value++);

  /** Undefined if the user would rather keep the package that is there. */
  async function importAsking(source: string, link: boolean): Promise<PackageView | undefined> {
    try {
      return await call('importPackage', { source, link, replace: 'never' });
    } catch (thrown) {
      if (!(thrown instanceof HostError) || thrown.code !== 'package-exists') throw thrown;
      const question = { title: 'Replace this package?', text: thrown.message, confirm: 'Replace' };
      if (!(await notices.confirm(question))) return undefined;
      return call('importPackage', { source, link, replace: 'always' });
    }
  }

  async function add(source: string, { link = false } = {}): Promise<void> {
    const name = (importing.value = baseName(source));
    try {
      const added = await importAsking(source, link);
      if (!added) return;
      await reload();
      await router.push(libraryPath(added.jobs[0].name));
      if (!added.trusted) reviewing.value = added;
      else notices.tell({ tone: 'good', text: `Added ${added.name}, with ${plural(added.jobs.length, 'job')}` });
    } catch (thrown) {
      importFailure.value = { name, message: (thrown as Error).message };
    } finally {
      importing.value = undefined;
    }
  }

  async function trySample(name: string): Promise<void> {
    await router.push(launchPath((await call('installSample', { name })).name));
  }

  async function remove({ name, jobs, linked, edited }: PackageView): Promise<void> {
    const loss = edited ? 'It was edited here, and those changes exist nowhere else unless you export it first. ' : '';
    const confirmed = await notices.confirm({
      title: `Remove the package “${name}”?`,
      text: `${loss}Its ${plural(jobs.length, 'job')} and any presets leave the library. Past runs stay in the history${linked ? ', and its own files stay where they are' : ''}.`,
      confirm: 'Remove',
    });
    if (!confirmed) return;
    await call('removePackage', { name, force: edited });
    await reload();
  }

  return {
    jobs,
    loaded,
    error,
    revision,
    reviewing,
    importing,
    importFailure,
    reload,
    add,
    trySample,

    remove,
  };
});

export function errorsOf({ problems }: Pick<JobDetails, 'problems'>): number {
  return problems.filter(({ severity }) => severity === 'error').length;
}

/** Why a job cannot be started, if it cannot. */
export function whyNotRunnable(job: Pick<JobDetails, 'problems' | 'trusted'>): string | false {
  const errors = errorsOf(job);
  if (errors > 0) return `It has ${plural(errors, 'error')} to fix first.`;
  return !job.trusted && 'It is not trusted yet.';
}
