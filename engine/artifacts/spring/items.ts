import { inheriting } from '../../rows/lineage.ts';
import { StepwellError, ValidationError } from '../../errors.ts';
import type { Awaitable, ItemProcessor, ItemReader, ItemStream, ItemWriter } from '../interfaces.ts';
import type { Classifier, Validator } from './interfaces.ts';
import { inTurn, whenReady } from './pending.ts';
import { asStream } from './streams.ts';

// Spring's readers, processors and writers that touch no file.

export class PassThroughItemProcessor implements ItemProcessor {
  processItem(item: unknown): unknown {
    return item;
  }
}

export class CompositeItemProcessor implements ItemProcessor {
  readonly sideEffects: boolean;

  constructor(private readonly values: { delegates: ItemProcessor[] }) {
    this.sideEffects = values.delegates.some(({ sideEffects }) => sideEffects);
  }

  processItem(item: unknown): Awaitable<unknown> {
    return this.values.delegates.reduce<Awaitable<unknown>>(
      (result, delegate) =>
        whenReady(result, (value) =>
          value == null ? value : whenReady(delegate.processItem(value), (made) => inheriting(made, value)),
        ),
      item,
    );
  }
}

export class ClassifierCompositeItemProcessor implements ItemProcessor {
  constructor(private readonly values: { classifier: Classifier<unknown, ItemProcessor> }) {}

  processItem(item: unknown): Awaitable<unknown> {
    return this.values.classifier.classify(item).processItem(item);
  }
}

export class ValidatingItemProcessor implements ItemProcessor {
  constructor(private readonly values: { validator: Validator; filter?: boolean }) {}

  async processItem(item: unknown): Promise<unknown> {
    try {
      await this.values.validator.validate(item);
      return item;
    } catch (error) {
      const isInvalid =
        error instanceof ValidationError || (error as Error)?.constructor?.name === 'ValidationException';
      if (isInvalid && this.values.filter) return null;
      throw error;
    }
  }
}

export class CompositeItemWriter implements ItemWriter {
  private readonly delegates: ItemWriter[];

  constructor({ delegates, ignoreItemStream }: { delegates: ItemWriter[]; ignoreItemStream?: boolean }) {
    this.delegates = delegates;
    const streams = ignoreItemStream
      ? []
      : delegates.map((delegate, index) => asStream(delegate, `delegate${index}.checkpoint`));
    // The step itself opens built-ins. With nothing else to keep, it need not be a stream, and commits can be grouped.
    if (streams.every((stream) => 'isBuiltIn' in stream)) return;
    const stream: Required<ItemStream> = {
      open: (context) => inTurn(streams, (delegate) => delegate.open?.(delegate.update ? context : (null as never))),
      update: (context) => inTurn(streams, (delegate) => delegate.update?.(context)),
      close: () => inTurn(streams, (delegate) => delegate.close?.()),
    };
    Object.assign(this, stream);
  }

  writeItems(items: unknown[]): Awaitable<void> {
    return inTurn(this.delegates, (delegate) => delegate.writeItems([...items]));
  }
}

export class ClassifierCompositeItemWriter implements ItemWriter {
  constructor(private readonly values: { classifier: Classifier<unknown, ItemWriter> }) {}

  writeItems(items: unknown[]): Awaitable<void> {
    const byWriter = new Map<ItemWriter, unknown[]>();
    for (const item of items) {
      const writer = this.values.classifier.classify(item);
      if (!byWriter.has(writer)) byWriter.set(writer, []);
      byWriter.get(writer)!.push(item);
    }
    return inTurn([...byWriter], ([writer, own]) => writer.writeItems(own));
  }
}

export class ListItemReader implements ItemReader<unknown, number> {
  private next = 0;

  constructor(private readonly values: { list: unknown }) {}

  open(checkpoint: number | null): void {
    this.next = checkpoint ?? 0;
  }

  readItem(): unknown {
    const { list } = this.values;
    return (Array.isArray(list) ? list : [list])[this.next++];
  }

  checkpointInfo(): number {
    return this.next;
  }
}

interface Target {
  targetObject: Record<string, unknown>;
  targetMethod: string;
  arguments?: unknown;
}

export function methodOf(object: Record<string, unknown>, name: string): (...args: unknown[]) => unknown {
  const method = object[name.trim()];
  if (typeof method === 'function') return method.bind(object);
  throw new StepwellError(
    'bad-artifact',
    `The bean ${object.constructor.name} has no ${name}() method, which the job names.`,
  );
}

/** Calls a method of a bean that is of no particular kind. */
class Adapter {
  protected readonly call: (...args: unknown[]) => unknown;
  protected readonly arguments: unknown[];

  constructor({ targetObject, targetMethod, arguments: given = [] }: Target) {
    this.call = methodOf(targetObject, targetMethod);
    this.arguments = [given].flat();
  }
}

export class ItemReaderAdapter extends Adapter implements ItemReader {
  readItem(): unknown {
    return this.call(...this.arguments);
  }
}

export class ItemProcessorAdapter extends Adapter implements ItemProcessor {
  processItem(item: unknown): unknown {
    return this.call(item);
  }
}

export class ItemWriterAdapter extends Adapter implements ItemWriter {
  writeItems(items: unknown[]): Awaitable<void> {
    return inTurn(items, (item) => this.call(item));
  }
}

export class MethodInvokingTaskletAdapter extends Adapter {
  async execute(): Promise<void> {
    await this.call(...this.arguments);
  }
}
