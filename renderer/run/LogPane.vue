<script setup lang="ts">
import { ArrowDownToLine, ArrowUpToLine } from '@lucide/vue';
import { useIntervalFn } from '@vueuse/core';
import { computed, nextTick, ref, shallowRef, useTemplateRef } from 'vue';
import type { ExecutionView, LogPage } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import LoadError from '../components/LoadError.vue';
import type { Column } from '../grid/column.ts';
import DataGrid from '../grid/DataGrid.vue';
import { ROW_HEIGHT } from '../grid/window.ts';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useConnection } from '../host/connection.ts';
import { useQuery } from '../host/query.ts';
import { formatClock } from '../language/format.ts';
import { isLive } from '../language/status.ts';
import { linesOfStep, type LogLine, parseLogLine } from './log-lines.ts';

/** Pages of 64 KB. While the log is followed, older ones are let go. */
const KEPT_PAGES = 40;
const FAR_BEHIND = 2 ** 18;

const COLUMNS: Column<LogLine>[] = [
  { id: 'time', label: 'Time', width: 80, look: 'muted', text: ({ time }) => (time ? formatClock(time) : '') },
  { id: 'source', label: 'Step', width: 120, look: 'muted', text: ({ source }) => source },
  { id: 'text', label: 'Message', width: 300, grow: 1, look: 'mono', text: ({ text }) => text.slice(0, 500) },
];

const { run, step } = defineProps<{ run: ExecutionView; step?: string }>();
const { executionId } = run;
const connection = useConnection();
const grid = useTemplateRef<{ scrollTo(top: number): void }>('grid');

type Page = Omit<LogPage, 'lines'> & { lines: LogLine[] };
const pages = shallowRef<Page[]>([]);
const following = ref(true);
const active = ref(-1);

async function fetchPage(range: { from?: number; before?: number }): Promise<Page> {
  const page = await call('log', { executionId, ...range });
  return { ...page, lines: page.lines.map(parseLogLine) };
}

async function catchUp(): Promise<void> {
  const page = await fetchPage({ from: pages.value.at(-1)?.end });
  if (page.size - page.end > FAR_BEHIND) pages.value = [await fetchPage({})];
  else if (page.lines.length > 0) {
    pages.value = [...pages.value, page].slice(page.end - (pages.value[0]?.start ?? 0) > KEPT_PAGES * 2 ** 16 ? 1 : 0);
    if (page.end < page.size && !isLive(run.status)) await catchUp();
  }
}

const { error, reload } = useQuery(() => (following.value ? run.status : undefined), catchUp);
useIntervalFn(() => isLive(run.status) && !connection.lostAt && reload(), 400);

const hasEarlier = computed(() => (pages.value[0]?.start ?? 0) > 0);
const lines = computed(() => {
  const all = pages.value.flatMap((page) => page.lines);
  return step ? linesOfStep(all, step) : all;
});

const loadEarlier = useAction(async () => {
  following.value = false;
  const before = lines.value.length;
  const page = await fetchPage({ before: pages.value[0].start });
  pages.value = [page, ...pages.value];
  await nextTick();
  grid.value?.scrollTo((lines.value.length - before - 3) * ROW_HEIGHT);
});
</script>

<template>
  <LoadError v-if="error && pages.length === 0 && !connection.lostAt" :error @retry="reload" />
  <div v-else class="log screen">
    <DataGrid
      ref="grid"
      v-model:active="active"
      label="Log"
      :columns="COLUMNS"
      :count="lines.length"
      :row-at="(index) => lines[index]"
      :follow="following"
      @scroll="following = $event"
    />
    <div class="jumps inline">
      <AppButton v-if="hasEarlier" :icon="ArrowUpToLine" :busy="loadEarlier.busy" @click="loadEarlier.run()"
        >Load earlier</AppButton
      >
      <AppButton v-if="!following" :icon="ArrowDownToLine" @click="following = true">Jump to latest</AppButton>
    </div>
    <pre v-if="lines[active]" class="row-detail" tabindex="0">{{ lines[active].text }}</pre>
  </div>
</template>

<style scoped>
.log {
  position: relative;
}

.jumps {
  position: absolute;
  top: 36px;
  right: 20px;
}
</style>
