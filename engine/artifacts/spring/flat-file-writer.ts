import fs from 'node:fs';
import { EOL } from 'node:os';
import { pipeline } from 'node:stream/promises';
import { DataError, StepwellError } from '../../errors.ts';
import { Columns } from '../../rows/columns.ts';
import { rowOf } from '../../rows/items.ts';
import { Row, plainItem } from '../../rows/row.ts';
import { ValueRow } from '../../rows/value-row.ts';
import type { BuiltInContext, BuiltInWriter, Publication, WriterCheckpoint } from '../built-in.ts';
import { FileWriter } from '../files/file-writer.ts';
import { InputFile } from '../files/input-file.ts';
import type { Encoder, Staged } from '../files/output-format.ts';
import type { ReaderSettings, WriterSettings } from '../files/properties.ts';
import { csvOutput } from '../formats/csv/output.ts';
import type { CsvWriterSettings } from '../formats/csv/properties.ts';
import type { Awaitable } from '../interfaces.ts';
import { blame } from './blame.ts';
import type { FlatFileFooterCallback, FlatFileHeaderCallback, LineAggregator, TextWriter } from './interfaces.ts';
import { ItemRow } from './item-row.ts';
import { BeanWrapperFieldExtractor, DelimitedLineAggregator } from './line-aggregating.ts';
import { LINE } from './line-input.ts';
import { inTurn, rethrowing, whenReady } from './pending.ts';
import { ResourceWriter, type WriterValues } from './resource-writer.ts';

interface Values extends WriterValues {
  lineAggregator: LineAggregator;
  lineSeparator?: string;
  /** From a MultiResourceItemWriter: the files are `path.1`, `path.2`... */
  itemCountLimitPerResource?: number;
  headerCallback?: FlatFileHeaderCallback;
  footerCallback?: FlatFileFooterCallback;
}

/** How an item becomes a row, and a row a line. */
interface Lines {
  rowOf(item: unknown): Awaitable<Row>;
  write: Encoder['write'];
}

const NUMBERED_LINE = new Columns(['line', 'file']);

function aggregated({ lineAggregator, lineSeparator = EOL }: Values): Lines {
  return {
    rowOf: (item) =>
      whenReady(lineAggregator.aggregate(plainItem(item)), (line) => {
        if (typeof line === 'string') return new ValueRow(LINE, [line], null);
        throw new StepwellError('bad-artifact', `The line aggregator must return text, and returned ${String(line)}.`);
      }),
    write: (row, out) => out.text(row.text(0) + lineSeparator),
  };
}

/** The CSV encoder in place of a DelimitedLineAggregator, where it gives the same line. */
function delimited(path: string, { lineAggregator, lineSeparator = EOL }: Values): Lines | undefined {
  if (!(lineAggregator instanceof DelimitedLineAggregator) || !/^\r?\n$/.test(lineSeparator)) return undefined;
  const { extractor, delimiter, quote } = lineAggregator;
  if (!/^"?$/.test(quote) || !/^[^a-z"\r\n]+$/i.test(delimiter)) return undefined;
  const lineEnd = lineSeparator === '\n' ? 'lf' : 'crlf';
  const csv = csvOutput({
    path,
    delimiter,
    lineEnd,
    header: false,
    quoting: quote ? 'all' : 'needed',
  } as CsvWriterSettings);
  const projects = extractor instanceof BeanWrapperFieldExtractor;
  let shape: Columns | undefined;
  let encoder: Encoder;
  return {
    rowOf: (item) =>
      (projects && item instanceof Row && !(item instanceof ItemRow) && extractor.project(item)) ||
      whenReady(extractor.extract(plainItem(item)), rowOf),
    write(row, out) {
      if (row.columns !== shape) encoder = csv.encoder((shape = row.columns));
      encoder.write(row, out);
    },
  };
}

async function textFrom(callback: (writer: TextWriter) => unknown): Promise<string> {
  let written = '';
  const returned = await callback({ write: (text) => void (written += text) });
  return typeof returned === 'string' ? written + returned : written;
}

/** What the target holds, and then what was staged. */
async function append({ path, target }: Staged, to: string, encoding: string | undefined): Promise<void> {
  await pipeline(async function* () {
    if (fs.existsSync(target)) yield* new InputFile(target, { encoding } as ReaderSettings, []).text();
    yield* fs.createReadStream(path);
  }, fs.createWriteStream(to));
}

class FlatFileWriter extends FileWriter {
  private index = 0;
  private readonly blamed = (error: unknown): unknown =>
    error instanceof DataError
      ? Object.assign(error, { itemIndex: this.index })
      : blame(error, error instanceof StepwellError ? 'built-in' : 'user');

  constructor(
    private readonly path: string,
    private readonly values: Values,
    context: BuiltInContext,
    private readonly lines: Lines,
    private readonly encoder: Encoder = { write: lines.write },
  ) {
    const { encoding, appendAllowed, itemCountLimitPerResource } = values;
    super({ path: itemCountLimitPerResource ? `${path}.{file}` : path, encoding } as WriterSettings, context, {
      encoder: () => encoder,
      build: appendAllowed ? (staged, to) => append(staged, to, encoding) : undefined,
    });
  }

  override async open(checkpoint: WriterCheckpoint | null): Promise<void> {
    const { appendAllowed, itemCountLimitPerResource } = this.values;
    const hasHeader = checkpoint || (appendAllowed && fs.statSync(this.path, { throwIfNoEntry: false })?.size);
    if (!hasHeader && !itemCountLimitPerResource) await this.takeHeader();
    await super.open(checkpoint, itemCountLimitPerResource ? NUMBERED_LINE : LINE);
  }

  override writeItems(items: readonly unknown[]): Awaitable<void> {
    const rows: Row[] = [];
    const limit = this.values.itemCountLimitPerResource;
    const numbered = (row: Row): Row =>
      new ValueRow(NUMBERED_LINE, [row.text(0), String(Math.floor((this.rows + rows.length) / limit!) + 1)], null);
    const keep = (row: Row): void => void rows.push(limit ? numbered(row) : row);
    const convert = (item: unknown, index: number): Awaitable<void> => {
      this.index = index;
      return whenReady(this.lines.rowOf(item), keep);
    };
    return whenReady(
      rethrowing(() => inTurn(items, convert), this.blamed),
      () => super.writeItems(rows),
    );
  }

  override async assemble(pieces: WriterCheckpoint[]): Promise<Publication[]> {
    const { footerCallback, itemCountLimitPerResource } = this.values;
    if (itemCountLimitPerResource) await this.takeHeader();
    if (footerCallback) this.encoder.footer = await textFrom((writer) => footerCallback.writeFooter(writer));
    return super.assemble(pieces);
  }

  private async takeHeader(): Promise<void> {
    const { headerCallback, lineSeparator = EOL } = this.values;
    if (headerCallback)
      this.encoder.header = (await textFrom((writer) => headerCallback.writeHeader(writer))) + lineSeparator;
  }
}

export async function flatFileWriter(path: string, values: Values, context: BuiltInContext): Promise<BuiltInWriter> {
  return new ResourceWriter(
    path,
    values,
    new FlatFileWriter(
      path,
      values,
      context,
      (values.itemCountLimitPerResource ? undefined : delimited(path, values)) ?? aggregated(values),
    ),
  );
}
