import { shallowReactive } from 'vue';

/** Work that a button starts: it cannot fire twice, and its error is kept for showing beside the button. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>) {
  const action = shallowReactive({
    busy: false,
    error: undefined as string | undefined,
    async run(...args: Args): Promise<void> {
      if (action.busy) return;
      action.busy = true;
      action.error = undefined;
      try {
        await work(...args);
      } catch (error) {
        action.error = (error as Error).message;
      } finally {
        action.busy = false;
      }
    },
  });
  return action;
}
