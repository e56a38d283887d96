<script setup lang="ts">
import { computed } from 'vue';
import type { SampledFile, Source } from '../../main/api/types.ts';
import ChoiceList from '../components/ChoiceList.vue';
import FormField from '../components/FormField.vue';
import { call } from '../host/api.ts';
import { delimiterName, DELIMITERS, ENCODINGS, READERS } from './choices.ts';
import { useDraft } from './draft.ts';

const LOG_FORMATS = { combined: 'Web log, combined', common: 'Web log, common' };
const HEADER_LINES = Object.fromEntries(Array.from({ length: 20 }, (_, above) => [above, `On line ${above + 1}`]));

const draft = useDraft();
const input = computed(() => draft.recipe!.input);
const is = (...readers: Source['reader'][]): boolean => readers.includes(input.value.reader);

/** The attributes that bind a control to one of the reader's properties. */
function setting(name: string, clears?: string) {
  const set = (value: string): void => {
    input.value.settings[name] = value;
    if (clears) delete input.value.settings[clears];
  };
  return { modelValue: input.value.settings[name] ?? '', 'onUpdate:modelValue': set };
}

// A format's settings are kept while another is tried.
const tried = new Map<string, Source>();
async function readAs(reader: Source['reader']): Promise<void> {
  const { path, outputs } = input.value;
  tried.set(input.value.reader, input.value);
  draft.recipe!.input = { ...(tried.get(reader) ?? (await call('guessSource', { path, reader }))), path, outputs };
}

/** The label of "leave it to the reader", with what the reader found. */
function automatic(name: string, found: (file: SampledFile) => string | undefined): string {
  const all = new Set(draft.sample?.files.flatMap((file) => found(file) ?? []));
  if (input.value.settings[name] || all.size === 0) return 'Automatic';
  return all.size > 1 ? 'Varies by file' : `Auto: ${[...all][0]}`;
}

const header = computed({
  get: () => (input.value.settings.header === 'false' ? 'none' : (input.value.settings.skipLines ?? '')),
  set(value: string) {
    input.value.settings.header = value === 'none' ? 'false' : '';
    if (is('csvReader')) input.value.settings.skipLines = value === 'none' ? '' : value;
  },
});
const headerChoices = computed(() => ({ ...(is('csvReader') && HEADER_LINES), none: 'No header' }));

const texts = computed(() =>
  [
    is('excelReader') && { name: 'range', label: 'Cells', placeholder: 'All, or such as B3:F' },
    is('jsonReader') && { name: 'records', label: 'List of records', placeholder: 'Automatic' },
    is('xmlReader') && { name: 'record', label: 'Element of a row', placeholder: 'Automatic' },
    is('fixedWidthReader', 'lineReader') && { name: 'skipLines', label: 'Lines to pass over', placeholder: '0' },
    is('fixedWidthReader') && { name: 'layout', label: 'Columns and their places', placeholder: 'id 1-5, name 6-25' },
    is('lineReader') &&
      !input.value.settings.preset && { name: 'pattern', label: 'Pattern', placeholder: '(?<level>\\w+) (?<text>.*)' },
  ].flatMap((field) => field || []),
);
</script>

<template>
  <div class="options">
    <FormField v-slot="{ control }" label="Format">
      <ChoiceList v-bind="control" :model-value="input.reader" :options="READERS" @update:model-value="readAs" />
    </FormField>
    <FormField v-if="!is('excelReader', 'parquetReader')" v-slot="{ control }" label="Encoding">
      <ChoiceList v-bind="{ ...control, ...setting('encoding') }" :options="ENCODINGS" blank="UTF-8" />
    </FormField>
    <FormField v-if="is('csvReader')" v-slot="{ control }" label="Separator">
      <ChoiceList
        v-bind="{ ...control, ...setting('delimiter') }"
        :options="DELIMITERS"
        :blank="
          automatic('delimiter', ({ delimiter }) => (delimiter === undefined ? undefined : delimiterName(delimiter)))
        "
      />
    </FormField>
    <FormField v-if="is('excelReader')" v-slot="{ control }" label="Sheet">
      <ChoiceList
        v-bind="{ ...control, ...setting('sheet') }"
        :options="[
          ...(draft.sample?.sheets ?? []).map((name) => ({ id: name, name })),
          { id: '*', name: 'All sheets' },
        ]"
        :blank="automatic('sheet', ({ sheet }) => sheet)"
      />
    </FormField>
    <FormField v-if="is('csvReader', 'excelReader')" v-slot="{ control }" label="Header">
      <ChoiceList
        v-bind="control"
        v-model="header"
        :options="headerChoices"
        :blank="
          is('csvReader') && !header
            ? automatic('skipLines', (file) => (file.problem ? undefined : `line ${file.linesAbove + 1}`))
            : 'Automatic'
        "
      />
    </FormField>
    <FormField v-if="is('csvReader', 'excelReader', 'fixedWidthReader')" v-slot="{ control }" label="Last line">
      <ChoiceList
        v-bind="{ ...control, ...setting('trailer') }"
        :options="{ '*': 'A footer to pass over', none: 'Always a row' }"
        blank="Automatic"
      />
    </FormField>
    <FormField v-if="is('jsonReader')" v-slot="{ control }" label="Nested objects">
      <ChoiceList
        v-bind="{ ...control, ...setting('flatten') }"
        :options="{ true: 'A column for each part' }"
        blank="Keep as JSON"
      />
    </FormField>
    <FormField v-if="is('lineReader')" v-slot="{ control }" label="Lines">
      <ChoiceList
        v-bind="{ ...control, ...setting('preset', 'pattern') }"
        :options="LOG_FORMATS"
        blank="Whole, or by a pattern"
      />
    </FormField>
    <FormField
      v-for="{ name, label, placeholder } in texts"
      :key="name"
      v-slot="{ control }"
      :label
      :class="{ long: name === 'layout' || name === 'pattern' }"
    >
      <input v-model="input.settings[name]" v-bind="control" type="text" spellcheck="false" :placeholder />
    </FormField>
  </div>
</template>

<style scoped>
.options {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(128px, 1fr));
  gap: 8px;
  max-width: 1000px;
}

.options > * {
  max-width: 260px;
}

.options .long {
  grid-column: 1 / -1;
  max-width: none;
}
</style>
