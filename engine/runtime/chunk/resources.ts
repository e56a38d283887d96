import type { BuiltInReader, BuiltInWriter } from '../../artifacts/built-in.ts';
import { writesByBuiltIns } from '../../artifacts/declared-files.ts';
import type { ItemProcessor, ItemReader, ItemStream, ItemWriter } from '../../artifacts/interfaces.ts';
import type { Chunk } from '../../definition/model.ts';
import { type Place, StepwellError } from '../../errors.ts';
import type { Checkpoints } from '../../instance/state.ts';
import { decodeValue, encodeValue } from '../../instance/stored-value.ts';
import type { Columns } from '../../rows/columns.ts';
import { annotate } from '../failures.ts';
import type { Lane } from '../lane.ts';
import { closeAll, type Streams } from '../streams.ts';
import { type ReaderGroup, readerGroup, type WriterGroup, writerGroup } from './groups.ts';
import type { ChunkArtifacts } from './stages.ts';

/** The step's own reader and writer come first, where they are built-ins. */
export interface BuiltIns {
  readers: BuiltInReader[];
  writers: BuiltInWriter[];
}

/** Opens, checkpoints and closes a chunk step's reader, writer and streams, in the order of rule C1. */
export class Resources {
  private readonly lane: Lane;
  private readonly artifacts: ChunkArtifacts;
  private readonly streams: Streams;
  private readonly readers: ReaderGroup | undefined;
  private readonly writers: WriterGroup | undefined;
  private readonly writesByBuiltIns: boolean;
  /** Those that are opened as streams, and not with a checkpoint. */
  private readonly streamed = new Set<object>();
  private readonly processorKeepsState: boolean;
  private isReopening = false;
  private readonly opened: Pick<ItemStream, 'close'>[] = [];

  constructor(lane: Lane, chunk: Chunk, artifacts: ChunkArtifacts, streams: Streams, { readers, writers }: BuiltIns) {
    this.readers = readerGroup(readers);
    this.writers = writerGroup(writers);
    this.writesByBuiltIns = writesByBuiltIns(chunk.writer, lane.branch.assignment.definition.home);
    this.lane = lane;
    this.artifacts = artifacts;
    this.streams = streams;
    const { processor } = artifacts;
    // Spring replays a chunk from memory with no reopening, and its processors have `update`.
    this.processorKeepsState =
      processor?.builtIn === false && Boolean(processor.instance.checkpointInfo) && !lane.branch.policy.cachesChunks;
    for (const artifact of [artifacts.reader, artifacts.processor, artifacts.writer]) {
      if (!artifact || artifact.builtIn || !lane.branch.policy.workersListen) continue;
      lane.listeners.add(artifact.instance);
      if (!('update' in artifact.instance)) continue;
      streams.add(artifact.instance as object);
      this.streamed.add(artifact.instance);
    }
  }

  get builtInReader(): BuiltInReader | undefined {
    const { reader } = this.artifacts;
    return reader.builtIn ? reader.instance : undefined;
  }

  /** Whether going back to any checkpoint undoes all that came after it. */
  get areRewindable(): boolean {
    const isAllOurs = this.artifacts.reader.builtIn && !this.processorKeepsState && this.writesByBuiltIns;
    return isAllOurs && !this.hasSideEffects && this.streams.isEmpty;
  }

  get hasSideEffects(): boolean {
    const { processor } = this.artifacts;
    return processor?.builtIn === false && Boolean(processor.instance.sideEffects);
  }

  /** Opens everything at the last durable commit. */
  async open(): Promise<void> {
    const { lane, readers } = this;
    const { reader, processor, writer } = this.artifacts;
    const { durable } = lane;
    this.requireReadersPlace();
    this.isReopening = true;
    // A bean finds the built-ins that it holds open before it is, and closed after it.
    if (readers) {
      this.opened.unshift(readers);
      await readers.open(durable.builtInReader ?? null);
      lane.progress = () => readers.progress();
    }
    if (!writer.builtIn) await this.openWriters(null);
    this.opened.unshift(this.streams);
    await this.streams.open();
    if (!reader.builtIn) await this.openUsers(reader.instance, durable.reader);

    if (reader.builtIn && writer.builtIn) reader.instance.requireHeader?.();
    let columns = reader.builtIn ? reader.instance.columns : null;
    if (processor?.builtIn) {
      columns = await processor.instance.open(columns).catch((error: unknown) => this.misfit(error, processor.place));
    } else if (processor) {
      columns = null;
      if (this.processorKeepsState) await this.openUsers(processor.instance, durable.processor);
    }

    await (writer.builtIn ? this.openWriters(columns) : this.openUsers(writer.instance, durable.writer));
  }

  /** A built-in writer goes back to its commit. A reader that cannot would repeat rows or lose them, unseen. */
  private requireReadersPlace(): void {
    const { reader, writer } = this.artifacts;
    const { branch, durable } = this.lane;
    if (reader.builtIn || reader.instance.checkpointInfo || !writer.builtIn || branch.policy.cachesChunks) return;
    if (durable.tally.account.in === 0 && (!this.isReopening || reader.instance.open)) return;
    const message =
      `The ${reader.name} has no checkpointInfo(), so after ${this.isReopening ? 'a retry' : 'a resume'} it would repeat or lose rows. ` +
      'Give it one, with open(checkpoint), and start a fresh run. If it finds its place by itself, let it return null.';
    throw new StepwellError('bad-artifact', message, { place: reader.place });
  }

  private async openWriters(columns: Columns | null): Promise<void> {
    if (!this.writers) return;
    this.opened.unshift(this.writers);
    await this.writers.open(this.lane.durable.builtInWriter ?? null, columns);
  }

  private async openUsers(
    artifact: ItemReader | ItemProcessor | ItemWriter,
    checkpoint: string | null | undefined,
  ): Promise<void> {
    if (this.streamed.has(artifact)) return;
    this.opened.unshift(artifact);
    await artifact.open?.(decodeValue(checkpoint));
  }

  /** A formula that does not fit the header is a fault of the job or of the file, so the message names both. */
  private misfit(error: unknown, place: Place): never {
    if (error instanceof StepwellError && !error.place.file) {
      const input = this.lane.files.find(({ direction }) => direction === 'input');
      error.place = place;
      annotate(error, { remedy: input && `Correct the formula, or the header of ${input.path}.` });
    }
    throw error;
  }

  /** Copies of what a user's artifacts give as their state (rule C10). */
  async usersCheckpoints(): Promise<Checkpoints> {
    const checkpoints: Checkpoints = {};
    for (const role of ['reader', 'processor', 'writer'] as const) {
      const artifact = this.artifacts[role];
      if (!artifact || artifact.builtIn || (role === 'processor' && !this.processorKeepsState)) continue;
      const info = await artifact.instance.checkpointInfo?.();
      checkpoints[role] = encodeValue(info, `The checkpoint of the ${artifact.name}`);
    }
    if (!this.streams.isEmpty) await this.streams.update();
    return checkpoints;
  }

  /** The built-ins' commit in memory. */
  mark(): void {
    this.readers?.mark();
    this.writers?.mark();
  }

  /** A commit in the middle of a chunk that is replayed item by item: a rollback keeps it, but no checkpoint does. */
  markWriters(): void {
    this.writers?.mark();
  }

  rewindWriters(): void {
    this.writers?.rewind();
  }

  /** The built-ins' last mark, captured at once and durable when this resolves. */
  async seal(): Promise<Checkpoints> {
    const builtInReader = this.readers?.seal();
    return { builtInReader, builtInWriter: await this.writers?.seal() };
  }

  async close(): Promise<void> {
    this.lane.progress = undefined;
    await closeAll(this.opened.splice(0));
  }
}
