import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import { useRouter } from 'vue-router';
import type { ExecutionView, Input } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { runPath } from '../language/addresses.ts';
import { runTitle } from '../language/figures.ts';
import { useNotices } from './notices.ts';
import { useRuns } from './runs.ts';

/** What can be done to a run, from any screen. */
export const useRunControl = defineStore('run-control', () => {
  const router = useRouter();
  const notices = useNotices();
  const runs = useRuns();
  /** The run whose Resume dialog is open. */
  const resuming = shallowRef<ExecutionView>();

  /** Starts a run, and opens its screen. */
  async function launch(request: Input<'launch'>): Promise<void> {
    await router.push(runPath(runs.remember(await call('launch', request))));
  }

  async function resume(request: Input<'restart'>): Promise<void> {
    const resumed = runs.remember(await call('restart', request));
    resuming.value = undefined;
    await router.push(runPath(resumed));
  }

  /** Asks for a stop at a checkpoint; asked again, offers to force it. */
  async function stop(run: ExecutionView): Promise<void> {
    const force = run.status === 'STOPPING';
    const question = {
      title: `Force ${runTitle(run)} to stop?`,
      text: 'It is ended at once, without waiting for its next checkpoint. You can still resume it from its last one.',
      confirm: 'Force stop',
    };
    if (force && !(await notices.confirm(question))) return;
    await call('stop', { executionId: run.executionId, force });
  }

  async function abandon(run: ExecutionView): Promise<void> {
    const confirmed = await notices.confirm({
      title: `Abandon ${runTitle(run)}?`,
      text: 'It can never be resumed, and its unfinished output is deleted. It stays in the history.',
      confirm: 'Abandon',
    });
    if (confirmed) runs.remember(await call('abandon', { executionId: run.executionId }));
  }

  return { resuming, launch, resume, stop, abandon };
});
