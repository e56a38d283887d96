import type { BuiltInProcessor, BuiltInReader, BuiltInWriter } from '../../artifacts/built-in.ts';
import type { Awaitable, ItemProcessor, ItemReader, ItemWriter } from '../../artifacts/interfaces.ts';
import type { Artifact } from '../../artifacts/loader.ts';
import type { SkipPolicy } from '../../artifacts/spring/interfaces.ts';
import { StepwellError } from '../../errors.ts';
import { inheriting } from '../../rows/lineage.ts';
import { plainItem, Row } from '../../rows/row.ts';
import type { Lane } from '../lane.ts';
import { type Listeners, PROCESS_EVENTS, READ_EVENTS, WRITE_EVENTS } from '../listeners.ts';

export interface ChunkArtifacts {
  reader: Artifact<ItemReader, BuiltInReader>;
  processor: Artifact<ItemProcessor, BuiltInProcessor> | undefined;
  writer: Artifact<ItemWriter, BuiltInWriter>;
  skipPolicy?: SkipPolicy;
}

/** What the loop calls. A built-in with no listener is itself the stage, so an unused feature costs nothing. */
export interface Stages {
  reader: { readItem(): Awaitable<unknown> };
  processor: { processItem(item: unknown): Awaitable<unknown> };
  writer: { writeItems(items: unknown[]): Awaitable<void> };
  /** An item as a user's code sees it. */
  plain(item: unknown): unknown;
}

/** Carries an error past the skip and retry lists, which do not cover listeners (rule E2). */
export class Unrecoverable {
  readonly error: unknown;

  constructor(error: unknown) {
    this.error = error;
  }
}

export function isPending(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === 'function';
}

/** So that listeners and a processor see one object for a row, and each other's changes to it. */
function rememberingPlainItems(): Stages['plain'] {
  const objects = new WeakMap<Row, unknown>();
  return (item) => {
    if (!(item instanceof Row)) return item;
    if (!objects.has(item)) objects.set(item, item.toObject());
    return objects.get(item);
  };
}

/** Taking a forgotten `return` for a filter would drop every row without a word. */
function returned(result: unknown, input: unknown, name: string): unknown {
  if (result !== undefined) return inheriting(result, input);
  const message = `The ${name} returned nothing. Return the item to keep it, or null to filter it out.`;
  throw new Unrecoverable(new StepwellError('bad-artifact', message));
}

function bareStages({ reader, processor, writer }: ChunkArtifacts, plain: Stages['plain']): Stages {
  const usersProcessor = ({ name, instance }: Artifact<ItemProcessor, never>): Stages['processor'] => ({
    processItem(item) {
      const input = plain(item);
      const result = instance.processItem(input);
      return isPending(result) ? result.then((late) => returned(late, input, name)) : returned(result, input, name);
    },
  });
  return {
    reader: reader.instance,
    processor: !processor
      ? { processItem: (item) => item }
      : processor.builtIn
        ? processor.instance
        : usersProcessor(processor),
    writer: writer.builtIn ? writer.instance : { writeItems: (items) => writer.instance.writeItems(items.map(plain)) },
    plain,
  };
}

/** Rules L2 and L3. */
function listenedStages(
  bare: Stages,
  hasProcessor: boolean,
  { listeners, branch }: Lane,
  isSingle: () => boolean,
): Stages {
  const { plain } = bare;
  const tell: Listeners['tell'] = (event, ...args) =>
    listeners.tell(event, ...args).catch((error: unknown) => {
      throw new Unrecoverable(error);
    });
  async function watch<T>(call: () => Awaitable<T>, onError: (error: unknown) => Promise<void>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      await onError(error instanceof Unrecoverable ? error.error : error);
      throw error;
    }
  }
  async function readItem(): Promise<unknown> {
    await tell('beforeRead');
    const item = await watch(
      () => bare.reader.readItem(),
      (error) => tell('onReadError', error),
    );
    if (item != null || branch.policy.announcesEndOfInput) await tell('afterRead', plain(item ?? null));
    return item;
  }
  async function processItem(item: unknown): Promise<unknown> {
    await tell('beforeProcess', plain(item));
    const result = await watch(
      () => bare.processor.processItem(item),
      (error) => tell('onProcessError', plain(item), error),
    );
    await tell('afterProcess', plain(item), plain(result));
    return result;
  }
  async function writeItems(items: unknown[]): Promise<void> {
    if (branch.policy.announcesSingleWrites || !isSingle()) await tell('beforeWrite', items.map(plain));
    await watch(
      () => bare.writer.writeItems(items),
      (error) => tell('onWriteError', items.map(plain), error),
    );
    await tell('afterWrite', items.map(plain));
  }
  return {
    reader: listeners.hear(...READ_EVENTS) ? { readItem } : bare.reader,
    processor: hasProcessor && listeners.hear(...PROCESS_EVENTS) ? { processItem } : bare.processor,
    writer: listeners.hear(...WRITE_EVENTS) ? { writeItems } : bare.writer,
    plain,
  };
}

/** `replayed` tells how the transaction at hand came about. */
export function stagesOf(artifacts: ChunkArtifacts, lane: Lane, replayed = { isolated: false }): Stages {
  const listened = lane.listeners.hear(...READ_EVENTS, ...PROCESS_EVENTS, ...WRITE_EVENTS);
  const bare = bareStages(artifacts, listened ? rememberingPlainItems() : plainItem);
  return listened ? listenedStages(bare, artifacts.processor !== undefined, lane, () => replayed.isolated) : bare;
}
