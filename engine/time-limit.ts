import { createContext, Script } from 'node:vm';

let watch: { script: Script; context: { work?: () => void } } | undefined;

/** Runs synchronous work, such as a regex that may never finish. False if the time ran out and it was ended. */
export function finishesWithin(seconds: number, work: () => void): boolean {
  watch ??= { script: new Script('work()'), context: createContext() };
  watch.context.work = work;
  try {
    watch.script.runInContext(watch.context, { timeout: seconds * 1000 });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  }
}
