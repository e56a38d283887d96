<script setup lang="ts">
import { computed } from 'vue';
import type { ExecutionView, RowSource } from '../../main/api/types.ts';
import ProgressBar from '../components/ProgressBar.vue';
import {
  duration,
  filteredLabel,
  fractionDone,
  handlesRows,
  jobAccount,
  type NamedActivity,
  unfinishedSteps,
} from '../language/figures.ts';
import { formatCompact, formatCount, formatDuration, formatPercent, UNKNOWN } from '../language/format.ts';
import { isLive, STATUSES } from '../language/status.ts';
import { currentRate, rowsRead, timeLeft } from '../stores/pace.ts';
import { useRuns } from '../stores/runs.ts';
import RateChart from './RateChart.vue';

/** `steps` are those to add up: all of the job's, or the one that is selected. `ofSeveral` is a job with more than one. */
const { run, steps, sources, now, ofSeveral } = defineProps<{
  ofSeveral: boolean;
  run: ExecutionView;
  steps: NamedActivity[];
  sources: RowSource[];
  now: number;
}>();
const emit = defineEmits<{ showSkipped: [] }>();

const runs = useRuns();
const samples = computed(() => runs.samples.get(run.executionId) ?? []);
const summed = computed(() => steps.filter(handlesRows).length);
const account = computed(() => (summed.value > 0 ? jobAccount(steps, sources) : undefined));

const rate = computed(() => {
  if (isLive(run.status)) return currentRate(samples.value, now);
  const milliseconds = duration(run, now);
  // A query's rows are accounted for at its end, and are not read one by one.
  const rows = rowsRead(run.steps);
  return milliseconds && rows > 0 ? (rows / milliseconds) * 1000 : null;
});

const progress = computed(() => {
  const working = unfinishedSteps(run);
  const fraction = fractionDone(working);
  if (fraction === null) return undefined;
  const left = isLive(run.status) ? timeLeft(samples.value) : null;
  const parts = [
    formatPercent(fraction),
    left !== null && `${formatDuration(Math.ceil(left / 1000) * 1000)} left`,
    ofSeveral && `in ${working.map(({ name }) => name).join(', ')}`,
  ];
  return { fraction, text: parts.filter(Boolean).join(' · ') };
});
</script>

<template>
  <section class="totals" aria-label="Totals">
    <dl>
      <div>
        <dt>Read{{ summed > 1 ? `, in ${summed} steps` : '' }}</dt>
        <dd>{{ formatCount(account?.in) }}</dd>
      </div>
      <div>
        <dt>Written</dt>
        <dd>{{ formatCount(account?.written) }}</dd>
      </div>
      <div>
        <dt>{{ filteredLabel(steps, sources) }}</dt>
        <dd>{{ formatCount(account?.filtered) }}</dd>
      </div>
      <div>
        <dt>Skipped</dt>
        <dd>
          <button
            v-if="account?.rejected"
            type="button"
            class="toned"
            data-tone="warning"
            title="Show these rows"
            @click="emit('showSkipped')"
          >
            {{ formatCount(account.rejected) }}
          </button>
          <template v-else>{{ formatCount(account?.rejected) }}</template>
        </dd>
      </div>
      <div>
        <dt>Rows per second</dt>
        <dd :title="formatCount(rate)">{{ rate === null ? UNKNOWN : formatCompact(Math.round(rate)) }}</dd>
      </div>
    </dl>
    <div class="grow"><RateChart v-if="samples.length > 2 && account && samples.at(-1)!.rows > 0" :samples /></div>
    <div v-if="progress" class="progress inline">
      <ProgressBar class="grow" :fraction="progress.fraction" :tone="STATUSES[run.status].tone" label="Input read" />
      <span class="small muted count truncate">{{ progress.text }}</span>
    </div>
  </section>
</template>

<style scoped>
.totals {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  gap: 4px 8px;
  padding: 12px 16px 8px;
  border-bottom: 1px solid var(--border);
}

dl {
  display: flex;
  gap: 20px;
}

dl > div {
  min-width: clamp(84px, 9vw, 124px);
}

dt {
  color: var(--muted);
  font-size: 12px;
  line-height: 16px;
}

dd {
  font-size: clamp(18px, 1.7vw, 22px);
  font-variant-numeric: tabular-nums;
  font-weight: 600;
  line-height: 28px;
}

button {
  padding: 0;
  border: 0;
  background: none;
  text-decoration: underline 1px;
  text-underline-offset: 4px;
  cursor: pointer;
}

.progress {
  width: 100%;
}

.progress span {
  min-width: 112px;
  max-width: 50%;
}
</style>
