<script setup lang="ts">
import { Funnel, X } from '@lucide/vue';
import { computed, nextTick, useTemplateRef } from 'vue';
import type { RowFilter } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import ChoiceList from '../components/ChoiceList.vue';
import { TESTS } from './choices.ts';
import { newId, useDraft } from './draft.ts';
import FormulaField from './FormulaField.vue';
import ProblemNote from './ProblemNote.vue';

const draft = useDraft();
const root = useTemplateRef('root');
const filters = computed(() => draft.recipe!.filters);

async function add(): Promise<void> {
  filters.value.push({ id: newId(), column: draft.recipe!.columns[0].id, test: '=', value: '' });
  await nextTick();
  root.value!.querySelector<HTMLElement>('.filter:last-of-type select')!.focus();
}

function remove(index: number): void {
  filters.value.splice(index, 1);
  root.value!.querySelector<HTMLElement>(':scope > button')!.focus();
}

function valuesOf({ column }: RowFilter): Set<string> {
  const index = draft.sample?.columns.findIndex(({ id }) => id === column) ?? -1;
  return new Set(draft.sample?.rows.flatMap(({ cells, fault }) => (!fault && cells[index]) || []));
}
</script>

<template>
  <section ref="root" class="stack tight" aria-label="Filters">
    <p class="intro muted">
      {{ filters.length > 0 ? 'Keep only the rows where' : 'Every row is kept. Add a filter to leave some out.' }}
    </p>
    <div
      v-for="(filter, index) in filters"
      :key="filter.id"
      class="filter stack tight"
      @focusin="draft.focused = filter.column"
      @change="draft.focused = filter.column"
    >
      <div class="line inline">
        <span v-if="index > 0" class="muted">and</span>
        <ChoiceList
          v-if="filter.test !== 'formula'"
          v-model="filter.column"
          class="grow"
          :options="draft.recipe!.columns"
          prompt="Choose…"
          :aria-label="`Column of filter ${index + 1}`"
        />
        <ChoiceList v-model="filter.test" class="grow" :options="TESTS" :aria-label="`Test of filter ${index + 1}`" />
        <AppButton kind="quiet" :icon="X" :label="`Remove filter ${index + 1}`" @click="remove(index)" />
      </div>
      <FormulaField
        v-if="filter.test === 'formula'"
        v-model="filter.value"
        :label="`Formula of filter ${index + 1}`"
        placeholder="qty > 0 or status = 'open'"
        :problem="draft.problemOf(filter.id)"
      />
      <template v-else>
        <input
          v-if="filter.test !== 'blank' && filter.test !== 'filled'"
          v-model="filter.value"
          type="text"
          spellcheck="false"
          :list="`values-${filter.id}`"
          :aria-label="`Value of filter ${index + 1}`"
          :aria-invalid="(Boolean(filter.value) && Boolean(draft.problemOf(filter.id))) || undefined"
        />
        <datalist :id="`values-${filter.id}`">
          <option v-for="value in valuesOf(filter)" :key="value" :value />
        </datalist>
        <ProblemNote :about="filter.id" />
      </template>
    </div>
    <AppButton class="add" :icon="Funnel" @click="add">Add a filter</AppButton>
  </section>
</template>

<style scoped>
.line {
  gap: 4px;
}

.filter {
  margin-bottom: 4px;
}

.intro {
  margin: 4px 0;
}

.add {
  align-self: flex-start;
}
</style>
