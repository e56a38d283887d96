<script setup lang="ts">
import { ref } from 'vue';
import { useCommand } from '../commands/commands.ts';
import { saveAs } from '../files/delivery.ts';
import { call } from '../host/api.ts';
import PruneDialog from './PruneDialog.vue';

const pruning = ref(false);
useCommand('prune', { run: () => (pruning.value = true) });
useCommand('backup', {
  run: () => saveAs('Back up the history', 'stepwell-history.sqlite', (file) => call('backup', { file })),
});
</script>

<template>
  <PruneDialog v-if="pruning" @close="pruning = false" />
</template>
