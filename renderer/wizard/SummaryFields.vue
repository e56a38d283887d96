<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import type { Total } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import ChoiceList from '../components/ChoiceList.vue';
import { TOTALS } from './choices.ts';
import { newId, useDraft } from './draft.ts';
import ProblemNote from './ProblemNote.vue';

const draft = useDraft();
const root = useTemplateRef('root');
const summary = computed(() => draft.recipe!.summary);

function usualName({ of, column }: Pick<Total, 'of' | 'column'>): string {
  return of === 'count' ? 'Rows' : `${TOTALS[of]} ${draft.written.find(({ id }) => id === column)?.name ?? ''}`;
}

/** The sum of the last column that may hold amounts and has no total yet, or else a count. */
function likelyTotal(): Total {
  const used = summary.value?.totals.map(({ column }) => column) ?? [];
  const amounts = draft.written.findLast(
    (column) =>
      !used.includes(column.id) && (column.kind === 'file' ? column.holds === 'number' : column.kind === 'formula'),
  );
  const choice = { of: amounts ? 'sum' : 'count', column: amounts?.id ?? '' } as const;
  return { id: newId(), ...choice, name: usualName(choice) };
}

/** Its name follows what it is, until it is given one of its own. */
function change(total: Total, changes: Partial<Total>): void {
  const followed = total.name === usualName(total);
  Object.assign(total, changes);
  if (followed) total.name = usualName(total);
}

const on = computed({
  get: () => summary.value !== null,
  set(wanted: boolean) {
    const next = wanted ? (draft.shelvedSummary ?? { groups: [], totals: [likelyTotal()] }) : null;
    draft.shelvedSummary = summary.value;
    draft.recipe!.summary = next;
  },
});

function removeFrom(list: unknown[], index: number): void {
  list.splice(index, 1);
  root.value!.querySelector('input')!.focus();
}

function addGroup(): void {
  const free = draft.written.filter(({ id }) => !summary.value!.groups.includes(id));
  const likely = free.find((column) => column.kind === 'file' && column.holds === 'text') ?? free[0];
  summary.value!.groups.push(likely?.id ?? '');
}
</script>

<template>
  <div ref="root" class="stack tight">
    <label class="line inline"><input v-model="on" type="checkbox" /> Group the rows and sum them up</label>
    <p v-if="!summary" class="muted">Writes one row for each group, such as each region, in place of every row.</p>
    <template v-else>
      <div v-for="(_, index) in summary.groups" :key="index" class="line inline">
        <span class="lead muted">{{ index === 0 ? 'For each' : 'and each' }}</span>
        <ChoiceList
          v-model="summary.groups[index]"
          class="grow"
          :options="draft.written"
          prompt="Choose…"
          :aria-label="`Group ${index + 1}`"
        />
        <AppButton
          kind="quiet"
          :icon="X"
          :label="`Remove group ${index + 1}`"
          @click="removeFrom(summary.groups, index)"
        />
      </div>
      <div v-for="(total, index) in summary.totals" :key="total.id" class="total stack tight">
        <div class="line inline">
          <ChoiceList
            :model-value="total.of"
            class="grow"
            :options="TOTALS"
            :aria-label="`Kind of total ${index + 1}`"
            @update:model-value="change(total, { of: $event })"
          />
          <ChoiceList
            v-if="total.of !== 'count'"
            :model-value="total.column"
            class="grow"
            :options="draft.written"
            prompt="Choose…"
            :aria-label="`Column of total ${index + 1}`"
            @update:model-value="change(total, { column: $event })"
          />
          <AppButton
            kind="quiet"
            :icon="X"
            :label="`Remove total ${index + 1}`"
            @click="removeFrom(summary.totals, index)"
          />
        </div>
        <div class="named line inline">
          <span class="lead muted">Called</span>
          <input v-model="total.name" class="grow" type="text" :aria-label="`Name of total ${index + 1}`" />
        </div>
        <ProblemNote :about="total.id" />
      </div>
      <ProblemNote about="summary" />
      <div class="total inline">
        <AppButton :icon="Plus" @click="addGroup">Group by</AppButton>
        <AppButton :icon="Plus" @click="summary.totals.push(likelyTotal())">Total</AppButton>
      </div>
    </template>
  </div>
</template>

<style scoped>
.line {
  gap: 4px;
}

.lead {
  flex: none;
  width: 60px;
}

.total {
  margin-top: 4px;
}

.named {
  padding-right: 32px;
}
</style>
