<script setup lang="ts">
import { Ellipsis, FileOutput, FileText, OctagonX, Repeat, RotateCw, Square } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useRouter } from 'vue-router';
import type { ExecutionView } from '../../main/api/types.ts';
import { command, useCommand } from '../commands/commands.ts';
import ActionMenu from '../components/ActionMenu.vue';
import AppButton from '../components/AppButton.vue';
import LocalTime from '../components/LocalTime.vue';
import StatusBadge from '../components/StatusBadge.vue';
import { fileOpener } from '../files/delivery.ts';
import { launchPath } from '../language/addresses.ts';
import { duration, runStatus } from '../language/figures.ts';
import { formatDuration } from '../language/format.ts';
import { isLive } from '../language/status.ts';
import ReportDialog from '../reports/ReportDialog.vue';
import { useRunControl } from '../stores/run-control.ts';

/** `next` is the attempt that followed this one. */
const { run, next, outputs } = defineProps<{
  run: ExecutionView;
  next?: ExecutionView;
  outputs: string[];
  now: number;
}>();
const emit = defineEmits<{ showFiles: [] }>();

const router = useRouter();
const control = useRunControl();
const reporting = ref(false);
const live = computed(() => isLive(run.status));
const resumable = computed(() => run.resumable && !next);

function whyNotUnfinished(): string | false {
  if (live.value) return 'It is still running.';
  if (next) return `It went on as run #${next.executionId}.`;
  return run.status === 'COMPLETED' ? 'It has completed.' : run.status === 'ABANDONED' && 'It was abandoned.';
}

useCommand('stop', { run: () => control.stop(run), unavailable: () => !live.value && 'It has ended.' });
useCommand('resume', {
  run: () => (control.resuming = run),
  unavailable: () => whyNotUnfinished() || (!run.resumable && 'The job is declared not restartable.'),
});
useCommand('report', { run: () => (reporting.value = true) });
useCommand('again', { run: () => router.push(launchPath(run.job, run.executionId)) });
useCommand('abandon', { run: () => control.abandon(run), unavailable: whyNotUnfinished });

const menu = computed(() => (['again', 'resume', 'abandon'] as const).map(command));

// One button throughout, so that the focus stays on it as the run's status changes.
const main = computed(() => {
  if (run.status === 'STOPPING')
    return { label: 'Force stop', icon: OctagonX, kind: 'danger', run: command('stop').run } as const;
  if (live.value) return { label: 'Stop', icon: Square, kind: 'plain', run: command('stop').run } as const;
  if (resumable.value)
    return { label: 'Resume…', icon: RotateCw, kind: 'primary', run: command('resume').run } as const;
  if (run.status !== 'COMPLETED' || outputs.length === 0) {
    return { label: 'Run again…', icon: Repeat, kind: 'plain', run: command('again').run } as const;
  }
  const one = { label: `${fileOpener.verb} output`, run: () => fileOpener.run(outputs[0]) };
  const several = { label: 'Show outputs', run: () => emit('showFiles') };
  return { ...(outputs.length === 1 ? one : several), icon: FileOutput, kind: 'primary' } as const;
});
</script>

<template>
  <header class="screen-header">
    <div class="grow">
      <div class="inline">
        <h1 class="inline">
          <span class="truncate" :title="run.jobName">{{ run.jobName }}</span> <span class="number muted"
            >#{{ run.executionId }}</span
          >
        </h1>
        <StatusBadge :status="runStatus(run)" pill />
      </div>
      <p class="when small muted truncate">
        <LocalTime :time="run.createTime" /> · {{ formatDuration(duration(run, now)) }}
        <template v-if="run.attempt > 1"> · Attempt {{ run.attempt }}</template>
        <template v-if="run.exitStatus && run.exitStatus !== run.status">
          · Exit status <code :title="run.exitStatus">{{ run.exitStatus }}</code></template
        >
      </p>
    </div>
    <AppButton :icon="FileText" @click="reporting = true">Report…</AppButton>
    <AppButton :kind="main.kind" :icon="main.icon" @click="main.run()">{{ main.label }}</AppButton>
    <ActionMenu :items="menu"><AppButton :icon="Ellipsis" label="More actions" /></ActionMenu>
  </header>
  <ReportDialog v-if="reporting" :subject="{ executionId: run.executionId }" @close="reporting = false" />
</template>

<style scoped>
.number {
  font-weight: 400;
}

.when {
  font-variant-numeric: tabular-nums;
}
</style>
