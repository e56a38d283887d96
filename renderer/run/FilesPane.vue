<script setup lang="ts">
import { Files } from '@lucide/vue';
import AppButton from '../components/AppButton.vue';
import EmptyState from '../components/EmptyState.vue';
import { fileLocator, fileOpener } from '../files/delivery.ts';
import type { Column } from '../grid/column.ts';
import DataGrid from '../grid/DataGrid.vue';

import { formatBytes, formatCount } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import type { RunFile } from './files.ts';

const ROLES = { wrote: 'Output', interim: 'Interim', read: 'Input', named: 'Named' };

const COLUMNS: Column<RunFile>[] = [
  { id: 'role', label: 'Use', width: 64, look: 'muted', text: ({ role }) => ROLES[role] },
  { id: 'path', label: 'File', width: 160, grow: 1 },
  { id: 'step', label: 'Step', width: 100, look: 'muted', text: ({ step }) => step },
  { id: 'rows', label: 'Rows', width: 92, look: 'count', text: ({ rows }) => formatCount(rows) },
  { id: 'size', label: 'Size', width: 80, look: 'count', text: ({ size }) => formatBytes(size) },
  { id: 'actions', label: 'Actions', width: 172 },
];

defineProps<{ files: RunFile[] }>();
</script>

<template>
  <EmptyState
    v-if="files.length === 0"
    :icon="Files"
    title="No files yet"
    text="Inputs are listed as they are read, and outputs once they are complete."
  />
  <DataGrid v-else label="Files" :columns="COLUMNS" :count="files.length" :row-at="(index) => files[index]">
    <template #path="{ row }">
      <span :title="row.path">{{ baseName(row.path) }} <span class="muted small path">{{ row.path }}</span></span>
    </template>
    <template #actions="{ row }">
      <AppButton kind="quiet" class="link" @click="fileOpener.run(row.path)">{{ fileOpener.verb }}</AppButton>
      <AppButton kind="quiet" class="link" @click="fileLocator.run(row.path)">{{ fileLocator.label }}</AppButton>
    </template>
  </DataGrid>
</template>

<style scoped>
.path {
  margin-left: 8px;
}

.link {
  height: 22px;
  margin-left: -6px;
  padding: 0 6px;
  color: var(--accent);
}

.link + .link {
  margin-left: 0;
}
</style>
