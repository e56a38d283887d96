<script setup lang="ts">
import { ArrowDown, ArrowRight, ArrowUp, Ellipsis, FileSearch, Plus, SquareFunction, Trash2 } from '@lucide/vue';
import { useResizeObserver } from '@vueuse/core';
import { computed, nextTick, useTemplateRef } from 'vue';
import type { RecipeColumn } from '../../main/api/types.ts';
import ActionMenu from '../components/ActionMenu.vue';
import AppButton from '../components/AppButton.vue';
import ChoiceList from '../components/ChoiceList.vue';
import type { MenuItem } from '../components/menu.ts';
import { LOOKUP_TYPES, TYPES } from './choices.ts';
import { newId, useDraft } from './draft.ts';
import FormulaField from './FormulaField.vue';
import LookupFields from './LookupFields.vue';
import ProblemNote from './ProblemNote.vue';

const draft = useDraft();
const root = useTemplateRef('root');
const columns = computed(() => draft.recipe!.columns);
const own = computed(() => columns.value.filter((column) => column.kind === 'file'));
const allKept = computed(() => own.value.every(({ keep }) => keep));

// An added column grows as its file is read and its results arrive, and must not slide out of sight.
useResizeObserver(root, () => root.value?.querySelector('.added:focus-within')?.scrollIntoView({ block: 'nearest' }));

function keepAll(keep: boolean): void {
  for (const column of own.value) column.keep = keep;
}

async function focusIn(index: number, selector: string): Promise<void> {
  await nextTick();
  const item = root.value!.querySelectorAll('ul.columns > li')[index] ?? root.value!;
  item.querySelector<HTMLElement>(selector)?.focus();
  item.scrollIntoView({ block: 'nearest' });
}

function addFormula(): Promise<void> {
  let count = 1;
  while (columns.value.some(({ name }) => name === `computed ${count}`)) count++;
  columns.value.push({ kind: 'formula', id: newId(), name: `computed ${count}`, formula: '' });
  return focusIn(columns.value.length - 1, 'textarea');
}

const FILE_NAME = 'source_file()';
const mayAddFileName = computed(
  () =>
    (draft.sample?.fileCount ?? 0) > 1 &&
    !columns.value.some((one) => one.kind === 'formula' && one.formula === FILE_NAME),
);

function addFileName(): Promise<void> {
  columns.value.push({ kind: 'formula', id: newId(), name: 'File', formula: FILE_NAME });
  return focusIn(columns.value.length - 1, '.name');
}

/** A second column often comes from the same file as the first. */
function addLookup(): Promise<void> {
  const blank = { kind: 'lookup', file: '', sheet: '', encoding: '', key: '', keyColumn: '', fallback: null } as const;
  const last = columns.value.findLast((column) => column.kind === 'lookup');
  columns.value.push({ ...(last ?? blank), id: newId(), name: '', valueColumn: '', type: 'asIs' });
  return focusIn(columns.value.length - 1, '.takes-drops input');
}

async function move(index: number, by: number): Promise<void> {
  if (!columns.value[index + by]) return;
  columns.value.splice(index + by, 0, ...columns.value.splice(index, 1));
  await focusIn(index + by, '.name');
}

function remove(index: number): Promise<void> {
  const [{ id }] = columns.value.splice(index, 1);
  const { summary } = draft.recipe!;
  if (summary) summary.groups = summary.groups.filter((group) => group !== id);
  return focusIn(index - 1, '.name');
}

function menuOf({ kind }: RecipeColumn, index: number): MenuItem[] {
  const isLast = index === columns.value.length - 1;
  return [
    { label: 'Move up', icon: ArrowUp, unavailable: index === 0 && 'It is first.', run: () => move(index, -1) },
    { label: 'Move down', icon: ArrowDown, unavailable: isLast && 'It is last.', run: () => move(index, 1) },
    { label: 'Move to the top', unavailable: index === 0 && 'It is first.', run: () => move(index, -index) },
    ...(kind === 'file' ? [] : [{ label: 'Remove', icon: Trash2, separated: true, run: () => remove(index) }]),
  ];
}

const titleOf = (column: RecipeColumn): string =>
  column.kind === 'file' ? column.source : column.name || 'new column';
</script>

<template>
  <section ref="root" class="stack tight" aria-label="Columns">
    <div class="inline">
      <p class="grow muted truncate">Tick, rename and set types</p>
      <AppButton kind="quiet" class="muted small" @click="keepAll(!allKept)">
        {{ allKept ? 'Untick all' : 'Tick all' }}
      </AppButton>
    </div>
    <ul class="columns stack tight">
      <li
        v-for="(column, index) in columns"
        :key="column.id"
        class="stack tight"
        :class="{ added: column.kind !== 'file' }"
        @focusin="draft.focused = column.id"
      >
        <div class="line inline">
          <input
            v-if="column.kind === 'file'"
            v-model="column.keep"
            type="checkbox"
            :aria-label="`Keep ${column.source}`"
          />
          <component
            :is="column.kind === 'formula' ? SquareFunction : FileSearch"
            v-else
            class="mark"
            aria-hidden="true"
          />
          <input
            v-model="column.name"
            class="name grow truncate"
            :class="{ muted: column.kind === 'file' && !column.keep }"
            type="text"
            spellcheck="false"
            :placeholder="column.kind === 'file' ? column.source : 'Name'"
            :title="column.name"
            @keydown.alt.up.prevent="move(index, -1)"
            @keydown.alt.down.prevent="move(index, 1)"
            :aria-label="column.kind === 'file' ? `Name of ${column.source}` : `Name of column ${index + 1}`"
            :aria-invalid="(column.kind === 'file' && Boolean(draft.problemOf(column.id))) || undefined"
          />
          <ChoiceList
            v-if="column.kind !== 'formula'"
            v-model="column.type"
            class="type"
            :options="column.kind === 'file' ? TYPES : LOOKUP_TYPES"
            :aria-label="`Type of ${titleOf(column)}`"
          />
          <ActionMenu :items="menuOf(column, index)">
            <AppButton kind="quiet" :icon="Ellipsis" :label="`More for ${titleOf(column)}`" />
          </ActionMenu>
        </div>
        <FormulaField
          v-if="column.kind === 'formula'"
          v-model="column.formula"
          :label="`Formula of ${titleOf(column)}`"
          placeholder="round(qty * price, 2)"
          :problem="draft.problemOf(column.id)"
        />
        <LookupFields v-else-if="column.kind === 'lookup'" :id="column.id" v-slot="{ trouble }">
          <ProblemNote :about="column.id" :instead="trouble" />
        </LookupFields>
        <template v-else>
          <p v-if="column.name !== column.source" class="was small muted truncate">was {{ column.source }}</p>
          <ProblemNote :about="column.id" class="was" />
        </template>
        <ul v-if="column.kind !== 'file' && !draft.problemOf(column.id)" class="small" aria-label="Examples">
          <li v-for="{ from, to } in draft.shaped?.examples[column.id]" :key="from" class="line inline">
            <span class="muted truncate">{{ from }}</span>
            <ArrowRight class="gives muted" role="img" aria-label="gives" />
            <strong class="truncate">{{ to || '(blank)' }}</strong>
          </li>
        </ul>
      </li>
    </ul>
    <ProblemNote about="columns" />
    <AppButton v-if="mayAddFileName" kind="quiet" class="offer muted" :icon="Plus" @click="addFileName"
      >Add each row’s file name</AppButton
    >
    <div class="adding inline">
      <AppButton :icon="SquareFunction" @click="addFormula">Compute</AppButton>
      <AppButton :icon="FileSearch" @click="addLookup">Look up in a file</AppButton>
    </div>
  </section>
</template>

<style scoped>
.line {
  gap: 4px;
}

.type {
  flex: none;
  width: 104px;
}

.was {
  padding-left: 33px;
}

.added {
  padding: 6px 6px 8px 8px;
  border: 1px solid var(--border);
  border-radius: 8px;
  background: var(--surface);
}

.mark {
  margin-right: 2px;
  color: var(--accent);
}

svg.gives {
  width: 12px;
}

.columns > li {
  scroll-margin: 8px 0 52px;
}

.columns :deep(:is(input, select, textarea, button)) {
  scroll-margin-bottom: 52px;
}

.offer {
  align-self: flex-start;
  padding-left: 3px;
}

.adding {
  position: sticky;
  bottom: -8px;
  margin-bottom: -8px;
  padding: 8px 0;
  background: var(--sunken);
}
</style>
