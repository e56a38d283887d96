import { defineStore } from 'pinia';
import { computed, reactive, ref } from 'vue';
import type { HistoryFilter } from '../../main/api/types.ts';

const NO_FILTERS = { job: '', status: '', from: '', to: '', text: '' };

/** Local midnight, so many days after a date input's value. */
function midnight(day: string, daysLater = 0): number | undefined {
  const date = new Date(`${day}T00:00`);
  return date.setDate(date.getDate() + daysLater) || undefined;
}

/** What the history screen is narrowed to. */
export const useHistory = defineStore('history', () => {
  const fields = reactive({ ...NO_FILTERS });
  const layout = ref<'list' | 'grid'>('list');
  const filtered = computed(() => Object.values(fields).some(Boolean));
  const filter = computed((): HistoryFilter => ({
    job: fields.job || undefined,
    status: (fields.status || undefined) as HistoryFilter['status'],
    from: midnight(fields.from),
    to: midnight(fields.to, 1),
    text: fields.text.slice(0, 1000) || undefined,
  }));

  function showOnly(job: string): void {
    Object.assign(fields, NO_FILTERS, { job });
  }

  return { fields, layout, filtered, filter, showOnly, clear: () => showOnly('') };
});
