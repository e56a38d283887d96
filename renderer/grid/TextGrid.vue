<script setup lang="ts">
import { computed } from 'vue';
import type { Column } from './column.ts';
import DataGrid from './DataGrid.vue';

/** Rows of plain cells under a header, with each column as wide as its first cells. */
const { columns, rows } = defineProps<{ label: string; columns: string[]; rows: string[][] }>();

/** In pixels, taking a Chinese character as two letters. */
const widthOf = (text = ''): number => text.slice(0, 40).replace(/[\u2e80-\uffff]/g, 'xx').length * 7.3 + 20;

const laidOut = computed(() =>
  columns.map((label, index): Column<string[]> => ({
    id: String(index),
    label,
    width: Math.ceil(
      Math.min(320, Math.max(56, widthOf(label), ...rows.slice(0, 100).map((row) => widthOf(row[index])))),
    ),
    look: 'mono',
    text: (row) => (row[index] ?? '').slice(0, 500).replace(/\r?\n/g, '↵'),
  })),
);
</script>

<template>
  <DataGrid :label :columns="laidOut" :count="rows.length" :row-at="(index) => rows[index]" />
</template>
