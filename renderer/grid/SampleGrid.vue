<script setup lang="ts">
import { Funnel, TriangleAlert } from '@lucide/vue';
import { type ComponentPublicInstance, computed, ref, useTemplateRef, watch } from 'vue';
import type { SampledRow } from '../../main/api/types.ts';
import { baseName } from '../language/paths.ts';
import { type Column, widthFor } from './column.ts';
import DataGrid from './DataGrid.vue';

type ShownRow = Pick<SampledRow, 'cells'> & Partial<SampledRow> & { outcome?: string };

/** Rows of text under their names, with where each came from and why it is bad or left out. */
const {
  names,
  rows,
  reveal = -1,
} = defineProps<{
  label: string;
  names: string[];
  rows: ShownRow[];
  /** The index of a column to keep in view. */
  reveal?: number;
}>();
const grid = useTemplateRef<ComponentPublicInstance>('grid');
const active = ref(-1);
const chosen = computed(() => rows[active.value]);

const MOST_COLUMNS = 200;

const manyFiles = computed(() => rows.some(({ file }) => file !== rows[0].file));
const placeOf = ({ file = '', line }: ShownRow): string => (manyFiles.value ? `${baseName(file)}:${line}` : `${line}`);

const cellColumns = computed(() =>
  names.slice(0, MOST_COLUMNS).map((name, index): Column<ShownRow> => {
    const texts = rows.filter(({ fault }) => !fault).map(({ cells }) => cells[index] ?? '');
    const numeric = texts.some(Boolean) && texts.every((text) => /^(-?(?!0\d)\d[\d.,]*)?$/.test(text));
    return { id: `cell${index}`, label: name, width: widthFor([name, ...texts]), look: numeric ? 'count' : undefined };
  }),
);
const columns = computed((): Column<ShownRow>[] => {
  const label = manyFiles.value ? 'File and line' : 'Line';
  const width = Math.min(170, widthFor([label, ...rows.map(placeOf)]) + 16);
  return [...(rows[0]?.line === undefined ? [] : [{ id: 'place', label, width }]), ...cellColumns.value];
});

watch(
  [() => reveal, columns],
  () => {
    const headers = [...((grid.value?.$el as Element | undefined)?.querySelectorAll('[role=columnheader]') ?? [])];
    const index = columns.value.findIndex(({ id }) => id === `cell${reveal}`);
    headers[index]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  },
  { flush: 'post' },
);
</script>

<template>
  <DataGrid ref="grid" v-model:active="active" :label :columns :count="rows.length" :row-at="(index) => rows[index]">
    <template #place="{ row }">
      <span class="place inline muted" :title="row.fault?.reason ?? placeOf(row)">
        <span class="truncate grow">{{ placeOf(row) }}</span>
        <TriangleAlert v-if="row.fault" class="toned" data-tone="bad" role="img" aria-label="Bad row" />
        <Funnel v-else-if="row.outcome === 'filtered'" role="img" aria-label="Filtered out" />
      </span>
    </template>
    <template v-for="({ id }, index) in cellColumns" :key="id" #[id]="{ row }">
      <span
        :class="{
          bad: row.fault,
          raw: row.fault && row.cells.length < names.length && index === 0,
          blamed: row.fault?.cell === index,
          out: row.outcome === 'filtered',
        }"
        :title="row.fault?.reason ?? row.cells[index]"
        >{{ row.cells[index] }}</span
      >
    </template>
  </DataGrid>
  <p v-if="chosen?.fault" class="row-detail wrap" tabindex="0">
    <strong>{{ baseName(chosen.file ?? '') }}, line {{ chosen.line }}:</strong> {{ chosen.fault.reason }}
  </p>
  <p v-else-if="names.length > MOST_COLUMNS" class="row-detail muted">
    The first {{ MOST_COLUMNS }} of {{ names.length }} columns are shown.
  </p>
</template>

<style scoped>
.place {
  gap: 4px;
}

.bad {
  color: var(--bad);
}

/* A row that could not be split is shown as it stands, across the columns. */
.raw {
  position: absolute;
  max-width: 60ch;
  overflow: hidden;
  text-overflow: ellipsis;
}

.blamed {
  font-weight: 600;
  text-decoration: underline wavy;
}

.out {
  color: var(--muted);
  text-decoration: line-through;
}
</style>
