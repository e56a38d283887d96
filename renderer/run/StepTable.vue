<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { computed, shallowReactive } from 'vue';
import type { Activity, ExecutionView } from '../../main/api/types.ts';
import StatusBadge from '../components/StatusBadge.vue';
import { runPath } from '../language/addresses.ts';
import { duration, handlesRows } from '../language/figures.ts';
import { formatCount, formatDuration, formatPercent, UNKNOWN } from '../language/format.ts';
import { STATUSES } from '../language/status.ts';
import type { StepRow } from './step-rows.ts';

/** A step with more partitions than this starts folded. */
const FEW_PARTITIONS = 8;

const FIGURES: Record<string, (activity: Activity) => number> = {
  Read: ({ account }) => account.in,
  Written: ({ account }) => account.written,
  Filtered: ({ account }) => account.filtered,
  Skipped: ({ account }) => account.rejected,
  Commits: ({ counts }) => counts.commit,
  Rollbacks: ({ counts }) => counts.rollback,
};

const { run, rows, now } = defineProps<{ run: ExecutionView; rows: StepRow[]; now: number; filteredLabel: string }>();
const selected = defineModel<string>('selected');

const toggled = shallowReactive(new Map<string, boolean>());
const childCounts = computed(() => {
  const counts = new Map<string, number>();
  for (const parent of rows.flatMap(({ parents }) => parents.at(-1) ?? []))
    counts.set(parent, (counts.get(parent) ?? 0) + 1);
  return counts;
});
const isOpen = (key: string): boolean =>
  toggled.get(key) ?? (key.startsWith('split ') || childCounts.value.get(key)! <= FEW_PARTITIONS);
const shown = computed(() => rows.filter(({ parents }) => parents.every(isOpen)));

function barOf(activity: Activity): Record<string, string> {
  const start = run.startTime ?? run.createTime;
  const span = Math.max(1, (run.endTime ?? now) - start);
  const left = Math.min(0.99, Math.max(0, (activity.startTime - start) / span));
  const width = Math.min(1 - left, duration(activity, now)! / span);
  // Whole percents, so that a bar is redrawn only when it visibly moves.
  return { left: formatPercent(left), width: `${Math.round(width * 100)}%` };
}

function select({ step }: StepRow): void {
  selected.value = selected.value === step ? undefined : step;
}
</script>

<template>
  <div class="scroll" role="region" aria-label="Steps" tabindex="0">
    <table class="table">
      <thead>
        <tr>
          <th class="name">Step</th>
          <th v-for="(_, label) in FIGURES" :key="label" class="count">
            {{ label === 'Filtered' ? filteredLabel : label }}
          </th>
          <th class="count">Time</th>
          <th class="timeline">Timeline</th>
        </tr>
      </thead>
      <tbody>
        <tr
          v-for="row in shown"
          :key="row.key"
          :class="{ selected: row.step && row.step === selected }"
          @click="select(row)"
        >
          <th scope="row">
            <div class="inline" :style="{ paddingLeft: `${row.parents.length * 20}px` }">
              <StatusBadge v-if="row.status" :status="row.status" compact />
              <button
                v-if="row.step"
                type="button"
                class="bare truncate"
                :aria-pressed="row.step === selected"
                :title="row.label"
              >
                {{ row.label }}
              </button>
              <span v-else class="truncate">{{ row.label }}</span>
              <span v-if="row.note" class="tag">{{ row.note }}</span>
              <button
                v-if="childCounts.has(row.key)"
                type="button"
                class="bare fold muted"
                :aria-expanded="isOpen(row.key)"
                :aria-label="`Parts of ${row.label}`"
                @click.stop="toggled.set(row.key, !isOpen(row.key))"
              >
                <component :is="isOpen(row.key) ? ChevronDown : ChevronRight" aria-hidden="true" />
              </button>
            </div>
          </th>
          <td v-for="(figure, label) in FIGURES" :key="label" class="count">
            <template v-if="row.activity && handlesRows(row.activity)">{{
              formatCount(figure(row.activity))
            }}</template>
            <span v-else-if="row.step" class="muted">{{ UNKNOWN }}</span>
          </td>
          <td class="count">{{ row.step ? formatDuration(row.activity && duration(row.activity, now)) : '' }}</td>
          <td class="small truncate">
            <RouterLink v-if="row.doneIn" :to="runPath({ executionId: row.doneIn })" @click.stop
              >Done in #{{ row.doneIn }}</RouterLink
            >
            <div v-else-if="row.activity && row.status" class="axis" :data-tone="STATUSES[row.status].tone">
              <div class="bar" :style="barOf(row.activity)" :title="STATUSES[row.status].label" />
            </div>
            <span v-else-if="row.status" class="muted">{{ STATUSES[row.status].label }}</span>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
/* The name takes what the figures leave, and is cut short before they are. */
.name {
  width: 100%;
  min-width: 156px;
}

tbody th {
  max-width: 0;
}

.table :is(th, td):first-child {
  padding-left: 16px;
}

.table :is(th, td):last-child {
  padding-right: 16px;
}

thead th {
  position: sticky;
  top: 0;
  z-index: 1;
  background: var(--surface);
}

.table thead .count {
  padding-left: 4px;
}

thead .count {
  min-width: clamp(60px, 6.6vw, 92px);
}

tbody tr:hover {
  background: var(--sunken);
}

tbody tr.selected {
  background: var(--selected);
}

tbody tr:last-child > * {
  border-bottom: 0;
}

.timeline {
  min-width: clamp(80px, 26vw - 144px, 320px);
}

@media (width < 1050px) {
  .table td.count {
    padding-left: 4px;
    font-size: 12px;
  }

  .tag {
    display: none;
  }
}

.bare {
  padding: 0;
  border: 0;
  background: none;
}

.fold {
  display: flex;
}

.axis {
  position: relative;
  height: 8px;
  border-radius: 2px;
  background: var(--hover);
}

.bar {
  position: absolute;
  inset-block: 0;
  min-width: 3px;
  border-radius: 2px;
  background: var(--tone);
}
</style>
