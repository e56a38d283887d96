import { computed, type ComputedRef, type ShallowRef, shallowRef, watch } from 'vue';
import { useConnection } from './connection.ts';

export interface Query<Result> {
  /** The last answer. It stays while a newer one is on its way. */
  data: ShallowRef<Result | undefined>;
  error: ShallowRef<Error | undefined>;
  /** From the very moment that the subject changes, so that an old answer is never taken for the new one. */
  loading: ComputedRef<boolean>;
  reload(): Promise<void>;
}

/**
 * Asks the host whenever the JSON of `subject` changes, and again when the host comes back. An undefined subject asks
 * nothing. One question is out at a time, and an answer that was overtaken is dropped.
 */
export function useQuery<Subject, Result>(
  subject: () => Subject | undefined,
  ask: (subject: Subject) => Promise<Result>,
): Query<Result> {
  const data = shallowRef<Result>();
  const error = shallowRef<Error>();
  const question = computed(() => JSON.stringify(subject()));
  const lastAsked = shallowRef<string>();
  const busy = shallowRef(false);
  const loading = computed(() => busy.value || question.value !== lastAsked.value);
  const connection = useConnection();
  let due = false;
  let asking: Promise<void> | undefined;

  async function askUntilCurrent(): Promise<void> {
    busy.value = true;
    while (due) {
      due = false;
      const asked = subject();
      lastAsked.value = question.value;
      const [outcome] = await Promise.allSettled([asked === undefined ? undefined : ask(asked)]);
      if (lastAsked.value !== question.value) due = true;
      else if (outcome.status === 'fulfilled') [data.value, error.value] = [outcome.value, undefined];
      else error.value = outcome.reason as Error;
    }
    busy.value = false;
    asking = undefined;
  }

  function reload(): Promise<void> {
    due = true;
    return (asking ??= askUntilCurrent());
  }

  watch([question, () => connection.returns], reload, { immediate: true });
  return { data, error, loading, reload };
}
