import { ConversionError, StepwellError } from '../../errors.ts';
import { Columns } from '../../rows/columns.ts';
import { ComputedRow, type Projection } from '../../rows/computed-row.ts';
import { rowOf } from '../../rows/items.ts';
import type { Row } from '../../rows/row.ts';
import { didYouMean } from '../../suggestion.ts';
import type { Awaitable } from '../interfaces.ts';
import type { FieldExtractor, LineAggregator } from './interfaces.ts';
import { compileFormat } from './java-format.ts';
import { whenReady } from './pending.ts';

// Spring's extractors and aggregators.

const NO_VALUES: never[] = [];

function textsOf(values: unknown[]): string[] {
  const row = rowOf(values);
  return values.map((_, index) => row.text(index));
}

function unknownField(name: string, known: readonly string[]): StepwellError {
  const hint = didYouMean(name, known) || ` It has ${known.join(', ') || 'none'}.`;
  return new StepwellError('unknown-column', `The item has no field "${name}" to write.${hint}`);
}

/** As a column's name does, a field's matches whatever its letter case. It may be a path, as in `address.city`. */
function fieldOf(item: unknown, name: string): unknown {
  const holder: Record<string, unknown> = item instanceof Map ? Object.fromEntries(item) : Object(item);
  if (name in holder) return holder[name];
  const keys = Object.keys(holder);
  const key = keys[new Columns(keys).indexOf(name)];
  if (key !== undefined) return holder[key];
  const [, first, rest] = /^([^.[\]]+)\]?[.[]+(.+?)\]?$/.exec(name) ?? [];
  if (!first) throw unknownField(name, keys);
  const inner = fieldOf(holder, first);
  return inner == null ? null : fieldOf(inner, rest);
}

/** Without names, it gives all that the item has. */
export class BeanWrapperFieldExtractor implements FieldExtractor {
  private readonly names: string[] | undefined;
  private shape: Columns | undefined;
  private projection: Projection | null | undefined;

  constructor({ names }: { names?: string[] }) {
    this.names = names;
  }

  extract(item: unknown): unknown[] {
    if (this.names) return this.names.map((name) => fieldOf(item, name));
    if (item instanceof Map || item instanceof Set) return [...item.values()];
    return typeof item === 'object' && item !== null && !(item instanceof Date) ? Object.values(item) : [item];
  }

  /** The same for a built-in's row, whose cells are then never decoded. Undefined where a name is not a column. */
  project(row: Row): Row | undefined {
    if (row.columns !== this.shape) {
      this.shape = row.columns;
      this.projection = this.plan(row);
    }
    const { projection } = this;
    if (!projection) return projection === null ? row : undefined;
    return row instanceof ComputedRow
      ? new ComputedRow(row.source, projection, row.values)
      : new ComputedRow(row, projection, NO_VALUES);
  }

  /** Null if the row is right as it is. */
  private plan(row: Row): Projection | null | undefined {
    const { names } = this;
    const indexes = names?.map((name) => row.columns.indexOf(name));
    if (!names || !indexes || indexes.join() === [...row.columns.names.keys()].join()) return null;
    if (indexes.includes(-1)) return undefined;
    const sources = Int32Array.from(indexes, (index) =>
      row instanceof ComputedRow ? row.projection.sources[index] : index,
    );
    return { columns: new Columns(names), sources };
  }
}

export { BeanWrapperFieldExtractor as PassThroughFieldExtractor, BeanWrapperFieldExtractor as RecordFieldExtractor };

interface ExtractorValues {
  fieldExtractor?: FieldExtractor;
}

export class DelimitedLineAggregator implements LineAggregator {
  readonly extractor: FieldExtractor;
  readonly delimiter: string;
  /** Empty unless every field is to have quotes. */
  readonly quote: string;

  constructor({
    fieldExtractor,
    delimiter = ',',
    quoteCharacter = '',
  }: ExtractorValues & { delimiter?: string; quoteCharacter?: string }) {
    this.extractor = fieldExtractor ?? new BeanWrapperFieldExtractor({});
    this.delimiter = delimiter;
    this.quote = quoteCharacter;
  }

  aggregate(item: unknown): Awaitable<string> {
    return whenReady(this.extractor.extract(item), (values) =>
      textsOf(values)
        .map((text) => this.quoted(text))
        .join(this.delimiter),
    );
  }

  /** Spring writes a value as it is, even where that breaks the line apart. */
  private quoted(text: string): string {
    const quote = this.quote || (/["\r\n]/.test(text) || text.includes(this.delimiter) ? '"' : '');
    return quote ? quote + text.split(quote).join(quote + quote) + quote : text;
  }
}

interface FormatterValues extends ExtractorValues {
  format: string;
  locale?: string;
  minimumLength?: number;
  maximumLength?: number;
}

export class FormatterLineAggregator implements LineAggregator {
  private readonly extractor: FieldExtractor;
  private readonly format: (values: string[]) => string;

  constructor(private readonly values: FormatterValues) {
    this.extractor = values.fieldExtractor ?? new BeanWrapperFieldExtractor({});
    this.format = compileFormat(values.format, values.locale);
  }

  aggregate(item: unknown): Awaitable<string> {
    const { minimumLength = 0, maximumLength = 0 } = this.values;
    return whenReady(this.extractor.extract(item), (values) => {
      const line = this.format(textsOf(values));
      if (line.length >= minimumLength && line.length <= (maximumLength || Infinity)) return line;
      const limit =
        line.length < minimumLength ? `minimumLength is ${minimumLength}` : `maximumLength is ${maximumLength}`;
      throw new ConversionError(`The line would have ${line.length} characters, and ${limit}.`);
    });
  }
}

/** As Java prints a list or a map. An item may have a `toString` of its own. */
function printed(item: unknown): string {
  if (Array.isArray(item)) return `[${item.map(printed).join(', ')}]`;
  const isPlain = typeof item === 'object' && item !== null && item.toString === Object.prototype.toString;
  if (!isPlain) return String(item);
  const entries = item instanceof Map ? [...item] : Object.entries(item);
  return `{${entries.map(([name, value]) => `${name}=${printed(value)}`).join(', ')}}`;
}

export class PassThroughLineAggregator implements LineAggregator {
  aggregate(item: unknown): string {
    return printed(item);
  }
}
