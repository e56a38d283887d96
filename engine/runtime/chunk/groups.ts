import type { BuiltInReader, BuiltInWriter, ReaderCheckpoint, WriterCheckpoint } from '../../artifacts/built-in.ts';
import { emptyTally, sumOf } from '../executions.ts';
import { closeAll } from '../streams.ts';

// Spring's beans can nest several built-ins in one step. They then open, commit and close as one.

export type ReaderGroup = Pick<BuiltInReader, 'open' | 'mark' | 'seal' | 'progress' | 'close'>;
export type WriterGroup = Pick<BuiltInWriter, 'open' | 'mark' | 'rewind' | 'seal' | 'close'>;

export function readerGroup(readers: BuiltInReader[]): ReaderGroup | undefined {
  if (readers.length <= 1) return readers[0];
  return {
    async open(checkpoint) {
      const parts = checkpoint?.position as ReaderCheckpoint[] | undefined;
      for (const [index, reader] of readers.entries()) await reader.open(parts?.[index] ?? null);
    },
    mark: () => readers.forEach((reader) => reader.mark()),
    seal() {
      const parts = readers.map((reader) => reader.seal());
      const { passedOver } = sumOf(parts.map((part) => ({ ...emptyTally(), passedOver: part.passedOver })));
      return { position: parts, inputs: parts.flatMap(({ inputs }) => inputs), passedOver };
    },
    progress: () => sumOf(readers.map((reader) => ({ ...emptyTally(), progress: reader.progress() }))).progress,
    close: () => closeAll(readers),
  };
}

/** The checkpoint of each of a group's writers. */
export function writerCheckpoints(checkpoint: WriterCheckpoint, writers: number): WriterCheckpoint[] {
  return writers > 1 ? (checkpoint.position as WriterCheckpoint[]) : [checkpoint];
}

export function writerGroup(writers: BuiltInWriter[]): WriterGroup | undefined {
  if (writers.length <= 1) return writers[0];
  return {
    async open(checkpoint, columns) {
      const parts = checkpoint && writerCheckpoints(checkpoint, writers.length);
      // The columns are those of the step's own writer, which comes first.
      for (const [index, writer] of writers.entries())
        await writer.open(parts?.[index] ?? null, index === 0 ? columns : null);
    },
    mark: () => writers.forEach((writer) => writer.mark()),
    rewind: () => writers.forEach((writer) => writer.rewind()),
    async seal() {
      const sealing = writers.map((writer) => writer.seal());
      await Promise.allSettled(sealing);
      const parts = await Promise.all(sealing);
      return { position: parts, staged: parts.flatMap(({ staged }) => staged) };
    },
    close: () => closeAll(writers),
  };
}
