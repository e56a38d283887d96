import type { BuiltInReader } from '../../artifacts/built-in.ts';
import type { ItemStream } from '../../artifacts/interfaces.ts';
import { type Place, StepwellError } from '../../errors.ts';
import type { Checkpoints } from '../../instance/state.ts';
import { decodeValue, encodeValue } from '../../instance/stored-value.ts';
import { annotate } from '../failures.ts';
import type { Lane } from '../lane.ts';
import { closeAll, type Streams } from '../streams.ts';
import type { ChunkArtifacts } from './stages.ts';

/** Opens, checkpoints and closes a chunk step's reader, writer and streams, in the order of rule C1. */
export class Resources {
  private readonly lane: Lane;
  private readonly artifacts: ChunkArtifacts;
  private readonly streams: Streams;
  /** Those that are opened as streams, and not with a checkpoint. */
  private readonly streamed = new Set<object>();
  private readonly opened: Pick<ItemStream, 'close'>[] = [];

  constructor(lane: Lane, artifacts: ChunkArtifacts, streams: Streams) {
    this.lane = lane;
    this.artifacts = artifacts;
    this.streams = streams;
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
    const { reader, writer } = this.artifacts;
    return reader.builtIn && writer.builtIn && !this.hasSideEffects && this.streams.isEmpty;
  }

  get hasSideEffects(): boolean {
    const { processor } = this.artifacts;
    return processor?.builtIn === false && Boolean(processor.instance.sideEffects);
  }

  /** Opens everything at the last durable commit. */
  async open(): Promise<void> {
    const { lane, streamed } = this;
    const { reader, processor, writer } = this.artifacts;
    const { durable } = lane;
    this.opened.unshift(this.streams);
    await this.streams.open();

    if (!streamed.has(reader.instance)) this.opened.unshift(reader.instance);
    if (reader.builtIn) await reader.instance.open(durable.builtInReader ?? null);
    else if (!streamed.has(reader.instance)) await reader.instance.open?.(decodeValue(durable.reader));
    if (reader.builtIn) lane.progress = () => reader.instance.progress();

    let columns = reader.builtIn ? reader.instance.columns : null;
    if (processor?.builtIn) {
      columns = await processor.instance.open(columns).catch((error: unknown) => this.misfit(error, processor.place));
    } else if (processor) columns = null;

    if (!streamed.has(writer.instance)) this.opened.unshift(writer.instance);
    if (writer.builtIn) await writer.instance.open(durable.builtInWriter ?? null, columns);
    else if (!streamed.has(writer.instance)) await writer.instance.open?.(decodeValue(durable.writer));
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
    for (const role of ['reader', 'writer'] as const) {
      const artifact = this.artifacts[role];
      if (artifact.builtIn) continue;
      const info = await artifact.instance.checkpointInfo?.();
      checkpoints[role] = encodeValue(info, `The checkpoint of the ${artifact.name}`);
    }
    if (!this.streams.isEmpty) await this.streams.update();
    return checkpoints;
  }

  /** The built-ins' commit in memory. */
  mark(): void {
    const { reader, writer } = this.artifacts;
    if (reader.builtIn) reader.instance.mark();
    if (writer.builtIn) writer.instance.mark();
  }

  rewindWriter(): void {
    const { writer } = this.artifacts;
    if (writer.builtIn) writer.instance.rewind();
  }

  /** The built-ins' last mark, captured at once and durable when this resolves. */
  async seal(): Promise<Checkpoints> {
    const { reader, writer } = this.artifacts;
    const builtInReader = reader.builtIn ? reader.instance.seal() : undefined;
    return { builtInReader, builtInWriter: writer.builtIn ? await writer.instance.seal() : undefined };
  }

  async close(): Promise<void> {
    this.lane.progress = undefined;
    await closeAll(this.opened.splice(0));
  }
}
