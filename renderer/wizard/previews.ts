import { watchDebounced } from '@vueuse/core';
import { computed, ref, type Ref } from 'vue';
import type { Recipe } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';

const TYPING_MS = 150;

interface Setting {
  /** The name under which the questions can be cancelled. */
  asker: string;
  replaces: Ref<string | undefined>;
  wantsPlan(): boolean;
}

/** What the host makes of a recipe, asked again whenever the typing pauses. */
export function useRecipePreviews(recipe: Ref<Recipe | undefined>, { asker, replaces, wantsPlan }: Setting) {
  const live = computed(() => JSON.stringify(recipe.value ?? null));
  const settledText = ref(live.value);
  const settle = (): void => void (settledText.value = live.value);
  watchDebounced(live, settle, { debounce: TYPING_MS });
  const settled = computed(() => (JSON.parse(settledText.value) as Recipe | null) ?? undefined);
  const typing = computed(() => live.value !== settledText.value);

  // Without the answers, so that the questions stay and can be answered anew.
  const sampling = useQuery(
    () => {
      const { usualDateOrder: _, usualDecimalMark: __, ...settings } = settled.value?.input.settings ?? {};
      return settled.value && { ...settled.value.input, settings };
    },
    (source) => call('sampleSource', { source, asker }),
  );
  const sample = computed(() => (sampling.error.value ? undefined : sampling.data.value));
  const unreadable = computed(() => sample.value?.files.filter(({ problem }) => problem) ?? []);
  const readable = computed(() => !!sample.value?.columns.length && unreadable.value.length === 0);

  const shaping = useQuery(
    () => {
      const { input, columns, filters, summary } = settled.value ?? {};
      return readable.value && columns?.length ? { input, columns, filters, summary } : undefined;
    },
    () => call('shapeSample', { recipe: settled.value!, asker }),
  );
  const planning = useQuery(
    () => (wantsPlan() ? settled.value : undefined),
    (subject) => call('planRecipeOutput', { recipe: subject, replaces: replaces.value }),
  );
  const functions = useQuery(
    () => (recipe.value ? true : undefined),
    () => call('formulaFunctions', {}),
  );
  const pending = computed(
    () => typing.value || sampling.loading.value || shaping.loading.value || planning.loading.value,
  );

  const problems = computed(() => [...(shaping.data.value?.problems ?? []), ...(planning.data.value?.problems ?? [])]);
  const problemOf = (id: string) => problems.value.find(({ about }) => about === id);

  return { settle, sampling, shaping, planning, functions, sample, unreadable, readable, pending, problemOf };
}
