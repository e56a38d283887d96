import type { ItemStream } from '../artifacts/interfaces.ts';
import { asStream } from '../artifacts/spring/streams.ts';
import type { StepWork } from '../definition/model.ts';
import type { Lane } from './lane.ts';

/** The artifacts of a step that keep their state in its execution context, as Spring's ItemStreams do. */
export class Streams {
  private readonly all: ItemStream[] = [];
  private readonly opened: ItemStream[] = [];
  private readonly executionContext: Map<string, unknown>;

  static async of(lane: Lane, { streams: refs = [] }: StepWork): Promise<Streams> {
    const streams = new Streams(lane.context.executionContext);
    for (const [index, ref] of refs.entries()) {
      const { builtIn, instance } = await lane.workshop.create<ItemStream>(ref, 'stream');
      if (!builtIn) streams.add(asStream(instance, `stream${index}.checkpoint`));
    }
    return streams;
  }

  private constructor(executionContext: Map<string, unknown>) {
    this.executionContext = executionContext;
  }

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  add(stream: ItemStream): void {
    if (!this.all.includes(stream)) this.all.push(stream);
  }

  async open(): Promise<void> {
    for (const stream of this.all) {
      this.opened.push(stream);
      await stream.open?.(this.executionContext);
    }
  }

  async update(): Promise<void> {
    for (const stream of this.all) await stream.update?.(this.executionContext);
  }

  close(): Promise<void> {
    return closeAll(this.opened.splice(0));
  }
}

/** Closes every one of them, and then throws the first error. */
export async function closeAll(opened: readonly Pick<ItemStream, 'close'>[]): Promise<void> {
  const errors: unknown[] = [];
  for (const resource of opened) {
    try {
      await resource.close?.();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}
