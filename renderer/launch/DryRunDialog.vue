<script setup lang="ts">
import type { LaunchRequest, StepTrial } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import TextGrid from '../grid/TextGrid.vue';
import { ROW_HEIGHT } from '../grid/window.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { formatCount, plural } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import { withShortPlace } from '../language/sentences.ts';

const ROWS = 50;
const SHOWN_REJECTS = 5;

const { request } = defineProps<{ request: LaunchRequest }>();
const emit = defineEmits<{ close: [] }>();
const {
  data: result,
  error,
  reload,
} = useQuery(
  () => request,
  (asked) => call('dryRun', { ...asked, rows: ROWS }),
);

const heightOf = ({ rows }: StepTrial): string => `${(Math.min(rows.length, 10) + 1.5) * ROW_HEIGHT}px`;
</script>

<template>
  <AppDialog title="Dry run" size="wide" @close="emit('close')">
    <template v-if="result">
      <p role="status">
        {{ result.passed ? 'The first rows went through.' : 'The job would fail.' }} Nothing was written.
      </p>
      <section v-for="trial in result.steps" :key="trial.step" class="trial stack wrap">
        <h3>
          Step {{ trial.step }}
          <span v-if="trial.read > 0" class="muted about"
            >{{ plural(trial.rows.length, 'row') }} from the first {{ formatCount(trial.read) }} read</span
          >
        </h3>
        <p v-for="note in trial.notes" :key="note" class="muted">{{ note }}</p>
        <NoticeBanner v-if="trial.failure" tone="bad" :title="withShortPlace(trial.failure)">
          <pre v-if="trial.failure.raw">{{ trial.failure.raw }}</pre>
        </NoticeBanner>
        <div v-if="trial.rows.length > 0" class="framed" :style="{ height: heightOf(trial) }">
          <TextGrid :label="`What ${trial.step} would write`" :columns="trial.columns" :rows="trial.rows" />
        </div>
        <NoticeBanner
          v-if="trial.rejects.length > 0"
          tone="warning"
          :title="`${plural(trial.rejects.length, 'row')} would be skipped`"
        >
          <p v-for="({ line, reason }, index) in trial.rejects.slice(0, SHOWN_REJECTS)" :key="index">
            {{ line ? `Line ${formatCount(line)}: ` : '' }}{{ reason }}
          </p>
        </NoticeBanner>
        <p
          v-for="{ path, exists } in trial.outputs"
          :key="path"
          class="toned"
          :data-tone="exists ? 'warning' : 'neutral'"
          :title="path"
        >
          Would {{ exists ? 'replace' : 'write' }} {{ baseName(path) }}
        </p>
      </section>
      <p v-for="note in result.notes" :key="note" class="muted wrap">{{ note }}</p>
    </template>
    <LoadError v-else-if="error" :error @retry="reload" />
    <LoadingState v-else>Trying the first rows…</LoadingState>
    <template #actions><AppButton data-autofocus @click="emit('close')">Back to the form</AppButton></template>
  </AppDialog>
</template>

<style scoped>
.trial {
  gap: 8px;
}

.about {
  margin-left: 8px;
  font-weight: 400;
}
</style>
