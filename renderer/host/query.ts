import { type ShallowRef, shallowRef, watch } from 'vue';
import { useConnection } from '../stores/connection.ts';

export interface Query<Result> {
  /** The last answer. It stays while a newer one is on its way. */
  data: ShallowRef<Result | undefined>;
  error: ShallowRef<Error | undefined>;
  loading: ShallowRef<boolean>;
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
  const loading = shallowRef(false);
  const connection = useConnection();
  let due = false;
  let asking: Promise<void> | undefined;

  async function askUntilCurrent(): Promise<void> {
    loading.value = true;
    while (due) {
      due = false;
      const asked = subject();
      const question = JSON.stringify(asked);
      const [outcome] = await Promise.allSettled([asked === undefined ? undefined : ask(asked)]);
      if (question !== JSON.stringify(subject())) due = true;
      else if (outcome.status === 'fulfilled') [data.value, error.value] = [outcome.value, undefined];
      else error.value = outcome.reason as Error;
    }
    loading.value = false;
    asking = undefined;
  }

  function reload(): Promise<void> {
    due = true;
    return (asking ??= askUntilCurrent());
  }

  watch([() => JSON.stringify(subject()), () => connection.returns], reload, { immediate: true });
  return { data, error, loading, reload };
}
