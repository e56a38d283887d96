<script setup lang="ts">
import { refDebounced } from '@vueuse/core';
import { computed, watch } from 'vue';
import type { LookupColumn } from '../../main/api/types.ts';
import ChoiceList from '../components/ChoiceList.vue';
import FileField from '../files/FileField.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { DATA_EXTENSIONS } from './choices.ts';
import { useDraft } from './draft.ts';

const { id } = defineProps<{ id: string }>();
const draft = useDraft();
const columns = computed(() => draft.recipe!.columns);
const lookup = columns.value.find((column) => column.id === id) as LookupColumn;
const keys = computed(() =>
  columns.value.filter(({ kind }, at) => kind === 'file' || at < columns.value.indexOf(lookup)),
);

const file = refDebounced(
  computed(() => lookup.file),
  300,
);
const { data: other, error } = useQuery(
  () => (file.value ? { path: file.value, sheet: lookup.sheet } : undefined),
  async ({ path, sheet }) => {
    // Half a path is on its way to being typed.
    if ((await call('inspectPath', { path })).kind !== 'file' && !path.includes('*')) return undefined;
    const source = await call('guessSource', { path });
    const { encoding = '' } = source.settings;
    const settings = { encoding, sheet: source.reader === 'excelReader' ? sheet : '' };
    return {
      asked: path,
      path: source.path,
      encoding,
      ...(await call('sampleSource', { source: { ...source, settings } })),
    };
  },
);
const names = computed(() => (error.value ? [] : (other.value?.columns.map(({ source }) => source) ?? [])));

const letters = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** The new column is called what it brings, until it is given a name of its own. */
function bring(name: string): void {
  if (lookup.name === '' || lookup.name === lookup.valueColumn) lookup.name = name;
  lookup.valueColumn = name;
  const type = other.value?.columns.find(({ source }) => source === name)?.type;
  lookup.type = type === 'decimal' || type === 'date' ? type : 'asIs';
}

// Columns of the same name are most likely the ones to match, and one that the job lacks the one to bring in.
watch(other, (found) => {
  if (!found || found.asked !== lookup.file) return;
  [lookup.file, lookup.encoding] = [found.path, found.encoding];
  if (!found.sheets.includes(lookup.sheet)) lookup.sheet = '';
  if (names.value.length === 0) return;
  const sameAs = (name: string) => keys.value.find((key) => letters(key.name) === letters(name));
  if (!names.value.includes(lookup.keyColumn)) {
    lookup.keyColumn = names.value.find(sameAs) ?? names.value[0];
    lookup.key = sameAs(lookup.keyColumn)?.id ?? '';
  }
  if (names.value.includes(lookup.valueColumn)) return;
  bring(names.value.find((name) => name !== lookup.keyColumn && !sameAs(name)) ?? '');
});

const whenMissing = computed({
  get: () => (lookup.fallback === null ? 'bad' : 'value'),
  set: (choice: string) => (lookup.fallback = choice === 'bad' ? null : ''),
});
</script>

<template>
  <FileField
    v-model="lookup.file"
    kind="open"
    title="the file to look in"
    aria-label="File to look in"
    placeholder="File to look in"
    :extensions="DATA_EXTENSIONS"
    :resolved="lookup.file"
  />
  <div v-if="names.length > 0 || other?.sheets.length" class="pairs small">
    <label v-if="other!.sheets.length > 1">
      <span>Sheet</span><ChoiceList v-model="lookup.sheet" :options="other!.sheets" blank="Automatic" />
    </label>
    <label><span>Match my</span><ChoiceList v-model="lookup.key" :options="keys" prompt="Choose…" /></label>
    <label><span>with its</span><ChoiceList v-model="lookup.keyColumn" :options="names" prompt="Choose…" /></label>
    <label>
      <span>Bring in</span>
      <ChoiceList :model-value="lookup.valueColumn" :options="names" prompt="Choose…" @update:model-value="bring" />
    </label>
    <label>
      <span>If no match</span>
      <ChoiceList v-model="whenMissing" :options="{ bad: 'It is a bad row', value: 'Use a value, or blank' }" />
    </label>
    <label v-if="lookup.fallback !== null">
      <span>Value</span><input v-model="lookup.fallback" type="text" placeholder="Blank" />
    </label>
  </div>
  <slot :trouble="error?.message ?? other?.files[0].problem?.message" />
</template>

<style scoped>
.pairs {
  display: grid;
  gap: 4px;
}

label {
  display: grid;
  grid-template-columns: 72px minmax(0, 1fr);
  align-items: center;
}

label span {
  color: var(--muted);
}
</style>
