<script setup lang="ts">
import { computed } from 'vue';
import { oneLine } from '../language/format.ts';
import { type Column, widthFor } from './column.ts';
import DataGrid from './DataGrid.vue';

/** Rows of plain cells under a header, with each column as wide as its first cells. */
const { columns, rows } = defineProps<{ label: string; columns: string[]; rows: string[][] }>();

const laidOut = computed(() =>
  columns.map((label, index): Column<string[]> => ({
    id: String(index),
    label,
    width: widthFor([label, ...rows.slice(0, 100).map((row) => row[index] ?? '')]),
    look: 'mono',
    text: (row) => oneLine(row[index] ?? ''),
  })),
);
</script>

<template>
  <DataGrid :label :columns="laidOut" :count="rows.length" :row-at="(index) => rows[index]" />
</template>
