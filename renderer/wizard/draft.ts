import { StorageSerializers, useSessionStorage } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, ref, type Ref, shallowRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import type { FileColumn, Recipe, RecipeColumn, SpellingQuestion } from '../../main/api/types.ts';
import { useAction } from '../host/action.ts';
import { call, HostError } from '../host/api.ts';
import { desktop } from '../host/desktop.ts';
import { plural } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import { useNotices } from '../stores/notices.ts';
import { useRecipePreviews } from './previews.ts';

export const STEPS = ['Choose', 'Check', 'Shape', 'Output', 'Try'] as const;
export type Step = (typeof STEPS)[number];

export const newId = (): string => crypto.randomUUID().slice(0, 8);

/** The file's columns as they are now, each with what was chosen for it, and the added columns where they were. */
function merged(chosen: RecipeColumn[], found: FileColumn[], aside: Map<string, RecipeColumn>): RecipeColumn[] {
  const isFound = ({ id }: RecipeColumn): boolean => found.some((column) => column.id === id);
  for (const column of chosen) aside.set(column.id, column);
  const staying = chosen.filter((column) => column.kind !== 'file' || isFound(column));
  const arriving = found
    .filter(({ id }) => !staying.some((column) => column.id === id))
    .map((column) => aside.get(column.id) ?? { ...column });
  return staying.toSpliced(staying.findLastIndex(({ kind }) => kind === 'file') + 1, 0, ...arriving);
}

/** A value that outlasts a reload. It is the tab's own, so that two tabs can make two jobs. */
function kept<Value>(name: string, initial: Value): Ref<Value> {
  const serializer = initial instanceof Set ? StorageSerializers.set : StorageSerializers.object;
  return useSessionStorage(`new-job.${name}`, initial, { serializer, writeDefaults: false }) as Ref<Value>;
}

/** The job that is being made. It outlives its screen, so that looking at another loses nothing. */
export const useDraft = defineStore('new-job', () => {
  const router = useRouter();
  const notices = useNotices();
  const asker = newId();
  const step = kept<Step>('step', 'Choose');
  const recipe = kept<Recipe | undefined>('recipe', undefined);
  /** Which part of Shape is open. */
  const part = kept('part', 'columns');
  /** The column that is being worked on, for the preview to show. */
  const focused = ref<string>();
  /** The totals as they were when they were switched off. */
  const shelvedSummary = kept<Recipe['summary']>('shelvedSummary', null);
  /** The name of the library's job that saving replaces. */
  const replaces = kept<string | undefined>('replaces', undefined);
  /** The questions that were answered with "leave it as text". */
  const declined = kept('declined', new Set<string>());
  /** Columns that a change of separator or sheet took away, in case they come back. */
  const aside = new Map<string, RecipeColumn>();

  const previews = useRecipePreviews(recipe, {
    asker,
    replaces,
    wantsPlan: () => STEPS.indexOf(step.value) >= STEPS.indexOf('Shape'),
  });
  const { sample, readable, sampling, shaping, planning } = previews;
  watch(sample, (found) => {
    if (!recipe.value || !found?.columns.length) return;
    recipe.value.columns = merged(recipe.value.columns, found.columns, aside);
  });

  const written = computed(() => recipe.value?.columns.filter((one) => one.kind !== 'file' || one.keep) ?? []);
  const partsWithProblems = computed(() =>
    (shaping.data.value?.problems ?? []).map(({ about }) => {
      if (recipe.value?.filters.some(({ id }) => id === about)) return 'filters';
      return about === 'columns' || recipe.value?.columns.some(({ id }) => id === about) ? 'columns' : 'summary';
    }),
  );

  const answerTo = ({ setting }: SpellingQuestion): string | undefined =>
    recipe.value?.input.settings[setting] || (declined.value.has(setting) ? '' : undefined);
  function answer({ setting, columns }: SpellingQuestion, value: string): void {
    recipe.value!.input.settings[setting] = value;
    declined.value.add(setting);
    for (const column of recipe.value!.columns) {
      const asked = column.kind === 'file' && columns.find(({ source }) => source === column.source);
      if (asked) column.type = value ? asked.type : 'asIs';
    }
  }

  /** Why each step cannot be left yet. */
  const obstacles = computed((): Record<Step, string | false> => {
    const shapeProblems = shaping.data.value?.problems.length ?? 0;
    const unanswered = sample.value?.questions.some((question) => answerTo(question) === undefined);
    return {
      Choose: !recipe.value && 'Choose a file or a folder first.',
      Check: readable.value ? !!unanswered && 'Answer the question above first.' : 'The data must be readable first.',
      Shape: shaping.error.value?.message ?? (shapeProblems > 0 && `Fix ${plural(shapeProblems, 'problem')} first.`),
      Output: planning.error.value?.message ?? planning.data.value?.problems[0]?.message ?? false,
      Try: false,
    };
  });
  const obstacleBefore = (target: Step): string | false =>
    STEPS.slice(0, STEPS.indexOf(target))
      .map((earlier) => obstacles.value[earlier])
      .find(Boolean) ?? false;

  function reset(next?: Recipe, saved?: string): void {
    aside.clear();
    sampling.data.value = shaping.data.value = planning.data.value = undefined;
    declined.value = new Set(saved ? ['usualDateOrder', 'usualDecimalMark'] : []);
    [recipe.value, replaces.value] = [next, saved];
    step.value = saved ? 'Shape' : next ? 'Check' : 'Choose';
    part.value = 'columns';
    shelvedSummary.value = null;
    previews.settle();
    void Promise.all([sampling.reload(), shaping.reload()]);
  }

  const hasWork = computed(() => {
    const { columns = [], filters = [], summary } = recipe.value ?? {};
    const changed = columns.some((column) => column.kind !== 'file' || !column.keep || column.name !== column.source);
    return changed || filters.length > 0 || !!summary || !!replaces.value;
  });
  // The desktop's window cannot be reloaded, only closed, and the draft goes with it.
  if (desktop) addEventListener('beforeunload', (event) => hasWork.value && event.preventDefault());

  async function mayDiscard(): Promise<boolean> {
    if (!hasWork.value) return true;
    const text = `What you have chosen for “${recipe.value!.name}” has not been saved.`;
    return notices.confirm({ title: 'Discard the unsaved job?', text, confirm: 'Discard' });
  }

  /** The name of what is being opened. */
  const opening = shallowRef<string>();
  /** Work that has been done stays, and is applied to the new data. */
  const choose = useAction(async (paths: string[]) => {
    opening.value = paths.length > 1 ? plural(paths.length, 'file') : baseName(paths[0]);
    step.value = 'Choose';
    await router.push('/new');
    const started = await call('startRecipe', { paths, asker }).catch((error: unknown) => {
      if (!(error instanceof HostError && error.code === 'cancelled')) throw error;
    });
    if (!started) return;
    if (!hasWork.value) return reset(started);
    recipe.value!.input = started.input;
    declined.value.clear();
    step.value = 'Check';
    previews.settle();
    void sampling.reload();
  });

  async function begin(paths?: string[]): Promise<void> {
    if (!(await mayDiscard())) return void (await router.push('/new'));
    reset();
    choose.error = undefined;
    await (paths ? choose.run(paths) : router.push('/new'));
  }

  async function edit(job: string): Promise<void> {
    const saved = await call('openRecipe', { job });
    if (!saved) return;
    const question = {
      title: 'This job’s source has been edited',
      text: 'The steps open as they were last saved. Saving from there replaces the changes made to the source.',
      confirm: 'Open anyway',
    };
    if (replaces.value !== saved.recipe.name) {
      if (!(await mayDiscard()) || (saved.sourceEdited && !(await notices.confirm(question)))) return;
      reset(saved.recipe, saved.recipe.name);
    }
    await router.push('/new');
  }

  return {
    step,
    part,
    focused,
    shelvedSummary,
    partsWithProblems,
    recipe,
    replaces,
    pending: previews.pending,
    written,
    obstacles,
    opening,
    choose,
    sample,
    unreadable: previews.unreadable,
    readable,
    sampleError: sampling.error,
    resample: sampling.reload,
    sampling: sampling.loading,
    shaped: shaping.data,
    shapeError: shaping.error,
    reshape: shaping.reload,
    plan: planning.data,
    problemOf: previews.problemOf,
    answerTo,
    answer,
    obstacleBefore,
    reset,
    mayDiscard,
    begin,
    edit,
    functions: computed(() => previews.functions.data.value ?? []),
    show: () => router.push('/new'),
    cancel: () => call('cancelPreviews', { asker }),
  };
});
