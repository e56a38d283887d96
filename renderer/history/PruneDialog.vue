<script setup lang="ts">
import { computed, ref } from 'vue';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { plural } from '../language/format.ts';
import { useNotices } from '../stores/notices.ts';

const DAY = 86_400_000;

const emit = defineEmits<{ close: [] }>();
const notices = useNotices();
const opened = Date.now();
const days = ref(90);
const keep = ref(10);

const retention = computed(() =>
  [days.value, keep.value].every((value) => Number.isInteger(value) && value >= 0 && value < 100_000)
    ? { before: opened - days.value * DAY, keep: keep.value }
    : undefined,
);
const {
  data: preview,
  error,
  loading,
} = useQuery(
  () => retention.value,
  (asked) => call('prune', { ...asked, dryRun: true }),
);

function describe({ executions = 0, copies = 0 } = {}): string {
  const runs = plural(executions, 'run');
  const unused = plural(copies, 'unused copy', 'unused copies');
  return copies === 0 ? runs : executions === 0 ? unused : `${runs} and ${unused}`;
}

const prune = useAction(async () => {
  const removed = await call('prune', retention.value!);
  notices.tell({ tone: 'good', text: `Removed ${describe(removed)}` });
  emit('close');
});
</script>

<template>
  <AppDialog title="Remove old runs" @close="emit('close')">
    <label class="inline"
      >Remove runs older than <input v-model="days" type="number" min="0" data-autofocus /> days,</label
    >
    <label class="inline">but keep each job’s latest <input v-model="keep" type="number" min="0" /></label>
    <p class="muted">
      Their logs and rejected rows go too, and their inputs no longer count as already processed. Output files, and runs
      that can still be resumed, stay.
    </p>
    <p v-if="preview?.copies" class="muted">
      Unused copies are earlier versions of packages, and dropped files, that nothing needs any more.
    </p>
    <NoticeBanner v-if="prune.error ?? error" tone="bad" role="alert">{{ prune.error ?? error?.message }}</NoticeBanner>
    <template #actions>
      <AppButton @click="emit('close')">Cancel</AppButton>
      <AppButton
        kind="danger"
        :busy="prune.busy || loading"
        :unavailable="!preview?.executions && !preview?.copies && 'No run is that old.'"
        @click="prune.run()"
      >
        Remove {{ describe(preview) }}
      </AppButton>
    </template>
  </AppDialog>
</template>

<style scoped>
input {
  width: 72px;
}
</style>
