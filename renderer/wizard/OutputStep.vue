<script setup lang="ts">
import { computed, ref } from 'vue';
import ChoiceList from '../components/ChoiceList.vue';
import FormField from '../components/FormField.vue';
import FormPanes from '../components/FormPanes.vue';
import FileField from '../files/FileField.vue';
import { OUTPUT_FORMATS } from './choices.ts';
import { useDraft } from './draft.ts';
import OutputNote from './OutputNote.vue';

const MOST_BAD_ROWS = 1_000_000_000;
const draft = useDraft();
const recipe = computed(() => draft.recipe!);
const errorOf = (id: string): string | undefined => draft.problemOf(id)?.message;

const splitBy = computed({
  get: () => recipe.value.output.splitBy ?? '',
  set: (id: string) => (recipe.value.output.splitBy = id || null),
});
const splits = computed(() =>
  draft.written
    .filter(({ id }) => recipe.value.summary?.groups.includes(id) ?? true)
    .map(({ id, name }) => ({ id, name: `One file for each ${name}` })),
);

/** It stays while "Stop" is chosen. */
const limit = ref(recipe.value.badRows || 100);
function setAside(count: number): void {
  recipe.value.badRows = limit.value = Math.min(MOST_BAD_ROWS, Math.max(1, Math.floor(count) || 1));
}
</script>

<template>
  <FormPanes aside-label="What will be written">
    <div class="pair">
      <FormField v-slot="{ control }" label="Format">
        <ChoiceList v-bind="control" v-model="recipe.output.format" :options="OUTPUT_FORMATS" data-autofocus />
      </FormField>
      <FormField v-slot="{ control }" label="Files" :error="errorOf('splitBy')">
        <ChoiceList v-bind="control" v-model="splitBy" :options="splits" blank="All in one file" prompt="Choose…" />
      </FormField>
    </div>
    <FormField v-slot="{ control }" label="Folder" :error="errorOf('folder')">
      <FileField
        v-bind="control"
        v-model="recipe.output.folder"
        kind="folder"
        title="the output’s folder"
        :resolved="`${recipe.output.folder}/`"
      />
    </FormField>
    <FormField v-slot="{ control }" label="File name" :error="errorOf('fileName')">
      <input v-model="recipe.output.name" v-bind="control" type="text" spellcheck="false" />
    </FormField>
    <div class="stack tight" role="radiogroup" aria-labelledby="bad-rows">
      <strong id="bad-rows">When a row is bad</strong>
      <div class="choice inline">
        <label class="choice inline">
          <input type="radio" name="bad" :checked="recipe.badRows > 0" @change="setAside(limit)" />
          Set it aside and go on, up to
        </label>
        <input
          :value="limit"
          class="limit count"
          type="number"
          min="1"
          aria-label="Most bad rows to set aside"
          @change="setAside(($event.target as HTMLInputElement).valueAsNumber)"
        />
        rows
      </div>
      <label class="choice inline">
        <input type="radio" name="bad" :checked="recipe.badRows === 0" @change="recipe.badRows = 0" />
        Stop, so that I can fix it and resume
      </label>
      <p class="small muted">Rows set aside are listed with their line and reason, and can be exported.</p>
    </div>
    <FormField
      v-slot="{ control }"
      label="Job name"
      hint="It is kept in the library, to run again on other files."
      :error="errorOf('name')"
    >
      <input v-model="recipe.name" v-bind="control" type="text" spellcheck="false" />
    </FormField>
    <template #aside><OutputNote /></template>
  </FormPanes>
</template>

<style scoped>
.pair {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 8px;
}

.choice {
  gap: 6px;
}

.limit {
  width: 88px;
}
</style>
