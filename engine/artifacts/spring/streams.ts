import type { ItemStream, ItemWriter } from '../interfaces.ts';

/** A reader or writer that takes checkpoints, as a stream that keeps them in the execution context under `key`. */
export function asStream(artifact: ItemStream | Omit<ItemWriter, 'writeItems'>, key: string): ItemStream {
  if ('update' in artifact || !('checkpointInfo' in artifact)) return artifact as ItemStream;
  return {
    open: (context) => artifact.open?.(context.get(key) ?? null),
    update: async (context) => void context.set(key, await artifact.checkpointInfo?.()),
    close: () => artifact.close?.(),
  };
}
