<script setup lang="ts">
import { Rows3 } from '@lucide/vue';
import { computed, ref } from 'vue';
import AppButton from '../components/AppButton.vue';
import EmptyState from '../components/EmptyState.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import TabbedPane from '../components/TabbedPane.vue';
import SampleGrid from '../grid/SampleGrid.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { formatCount, plural } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import { useDraft } from './draft.ts';
import OutputNote from './OutputNote.vue';

const draft = useDraft();
const { data, error, reload } = useQuery(
  () => draft.recipe,
  async (recipe) => {
    const [{ steps }, xml] = await Promise.all([call('tryRecipe', { recipe }), call('recipeXml', { recipe })]);
    return { trial: steps[0], failure: steps.find((step) => step.failure)?.failure, xml };
  },
);

const account = computed(() => {
  const { read, rows, rejects } = data.value!.trial;
  const filtered = read - rows.length - rejects.length;
  const figures = `${formatCount(rows.length)} kept, ${formatCount(filtered)} filtered out, ${formatCount(rejects.length)} set aside`;
  return `Of the first ${plural(read, 'row')}: ${figures}. Nothing has been written yet.`;
});
/** The preview has the tops of files that the trial did not reach. */
const tooManyBad = computed(() => draft.shaped?.rows.filter(({ fault }) => fault)[draft.recipe?.badRows ?? 0]);
const verdict = computed(() => {
  const { failure, trial } = data.value!;
  if (failure) return { tone: 'bad', title: 'The job would stop' } as const;
  if (tooManyBad.value) return { tone: 'bad', title: 'The job would stop further on' } as const;
  if (trial.rows.length === 0) return { tone: 'warning', title: 'None of these rows would be written' } as const;
  if (trial.rejects.length > 0) return { tone: 'warning', title: 'The job works, and sets some rows aside' } as const;
  return { tone: 'good', title: 'The job works' } as const;
});

const tab = ref('rows');
const tabs = computed(() => [
  { id: 'rows', label: 'Rows' },
  ...(draft.shaped?.totals ? [{ id: 'totals', label: 'Totals of the sample' }] : []),
  ...(data.value!.trial.rejects.length > 0
    ? [{ id: 'rejects', label: 'Set aside', count: data.value!.trial.rejects.length }]
    : []),
  { id: 'source', label: 'Job source' },
]);
const asRows = (rows: string[][]) => rows.map((cells) => ({ cells }));
</script>

<template>
  <LoadError v-if="error" :error @retry="reload" />
  <LoadingState v-else-if="!data">Trying the job on its first rows…</LoadingState>
  <template v-else>
    <div class="verdict stack" tabindex="0" role="region" aria-label="Outcome">
      <NoticeBanner v-bind="verdict" role="status">
        <template v-if="data.failure">
          <p>{{ data.failure.message }}</p>
          <pre v-if="data.failure.raw">{{ data.failure.raw }}</pre>
          <p v-if="data.failure.code === 'bad-data'">To go on past more bad rows, raise the limit under Output.</p>
        </template>
        <p v-else-if="tooManyBad">
          {{ baseName(tooManyBad.file) }}, line {{ tooManyBad.line }}: {{ tooManyBad.fault!.reason }}
        </p>
        <p v-else>{{ account }}</p>
        <template v-if="data.failure" #actions><AppButton @click="reload">Try again</AppButton></template>
      </NoticeBanner>
      <OutputNote />
    </div>
    <TabbedPane v-model="tab" :tabs label="Trial">
      <template #rows>
        <SampleGrid
          v-if="data.trial.rows.length > 0"
          label="Rows"
          :names="data.trial.columns"
          :rows="asRows(data.trial.rows)"
        />
        <EmptyState v-else :icon="Rows3" title="No rows came through" />
      </template>
      <template #totals>
        <SampleGrid label="Totals" :names="draft.shaped!.totals!.columns" :rows="asRows(draft.shaped!.totals!.rows)" />
      </template>
      <template #rejects>
        <div class="scroll" tabindex="0" role="region" aria-label="Rows set aside">
          <table class="table">
            <thead>
              <tr>
                <th>Where</th>
                <th>Reason</th>
                <th>Row</th>
              </tr>
            </thead>
            <tbody>
              <tr v-for="({ file, line, reason, raw }, at) in data.trial.rejects.slice(0, 200)" :key="at">
                <td class="wrap">{{ baseName(file ?? '') }}:{{ line }}</td>
                <td class="wrap">{{ reason }}</td>
                <td class="wrap mono">{{ raw.slice(0, 300) }}</td>
              </tr>
            </tbody>
          </table>
        </div>
      </template>
      <template #source>
        <div class="scroll padded" tabindex="0" role="region" aria-label="Job source"><pre>{{ data.xml }}</pre></div>
      </template>
    </TabbedPane>
  </template>
</template>

<style scoped>
.verdict {
  flex: none;
  gap: 8px;
  max-height: 55%;
  padding: 12px 16px;
  overflow: auto;
  border-bottom: 1px solid var(--border);
  outline-offset: -2px;
}

.table :is(th, td):first-child {
  width: 22%;
  padding-left: 16px;
}
</style>
