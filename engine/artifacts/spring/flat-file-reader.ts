import { DataError, ParseError, StepwellError } from '../../errors.ts';
import type { Row } from '../../rows/row.ts';
import type { BuiltInContext, BuiltInReader, ReaderCheckpoint } from '../built-in.ts';
import { FileReader } from '../files/file-reader.ts';
import { InputFile } from '../files/input-file.ts';
import type { InputFormat } from '../files/input-format.ts';
import type { ReaderSettings } from '../files/properties.ts';
import type { CsvReaderSettings } from '../formats/csv/properties.ts';
import type { Awaitable } from '../interfaces.ts';
import { Fields } from './fields.ts';
import type { LineCallbackHandler, LineMapper } from './interfaces.ts';
import { ItemRow } from './item-row.ts';
import { type LineRules, delimitedInput, lineInput, skippedLines } from './line-input.ts';
import * as stock from './line-mapping.ts';
import { rethrowing, whenReady } from './pending.ts';
import { type ReaderValues, resourceSettings } from './resources.ts';

interface Values extends ReaderValues {
  lineMapper: LineMapper;
  linesToSkip?: number;
  comments?: string[];
  skippedLinesCallback?: LineCallbackHandler;
  recordSeparatorPolicy?: { stock: string };
}

/** As in Spring, whatever a mapper throws is a fault of its line. */
class FlatFileParseException extends ParseError {}

function faultOf(error: unknown, row: Row): unknown {
  const { raw, ...place } = row.origin()!;
  if (error instanceof StepwellError && !(error instanceof DataError)) return error;
  return new FlatFileParseException(error instanceof Error ? error.message : String(error), {
    place,
    raw,
    cause: error,
  });
}

/** A reader whose rows go through a mapper. */
class MappingReader extends FileReader {
  constructor(
    settings: ReaderSettings,
    context: BuiltInContext,
    format: InputFormat,
    private readonly map: (row: Row) => Awaitable<unknown>,
    private readonly onOpen: (files: string[]) => Promise<void>,
  ) {
    super(settings, context, format);
  }

  override async open(checkpoint: ReaderCheckpoint | null): Promise<void> {
    await super.open(checkpoint);
    this.columns = null;
    await this.onOpen(this.files);
  }

  override readItem(): Awaitable<Row | null> {
    // After waiting for a batch, the file reader calls this again, and that call has mapped the row.
    const row = super.readItem();
    if (row === null || row instanceof Promise) return row;
    return whenReady(
      rethrowing(
        () => this.map(row),
        (error) => faultOf(error, row),
      ),
      (item) => {
        if (item != null) return new ItemRow(item, row);
        const { file, line } = row.origin()!;
        throw new StepwellError(
          'bad-artifact',
          'The mapper returned nothing for this line. Return an item; a processor can filter it out.',
          { place: { file, line } },
        );
      },
    );
  }
}

/** The tokenizer, if the CSV scanner can do its work. */
function scannable({ lineMapper }: Values, rules: LineRules): stock.DelimitedLineTokenizer | undefined {
  const tokenizer = lineMapper instanceof stock.DefaultLineMapper && lineMapper.values.lineTokenizer;
  if (!(tokenizer instanceof stock.DelimitedLineTokenizer) || rules.continues || rules.comments.length > 1)
    return undefined;
  const { names = [], strict = true, includedFields = [] } = tokenizer.values;
  const isPlain = names.length > 1 && !names.includes('') && strict && includedFields.length === 0;
  return isPlain && /^[!-~]$/.test(tokenizer.quote) && !/^(\\t|[a-z]+)$/i.test(tokenizer.delimiter)
    ? tokenizer
    : undefined;
}

export async function flatFileReader(path: string, values: Values, context: BuiltInContext): Promise<BuiltInReader> {
  const { lineMapper, linesToSkip = 0, comments = ['#'], skippedLinesCallback, recordSeparatorPolicy } = values;
  const settings = (await resourceSettings(path, values, context)) as ReaderSettings;
  const rules: LineRules = {
    linesToSkip,
    comments: comments.filter(Boolean),
    continues: recordSeparatorPolicy?.stock === 'DefaultRecordSeparatorPolicy',
    keepsBlank: lineMapper instanceof stock.PassThroughLineMapper,
  };
  async function announceSkipped(files: string[]): Promise<void> {
    for (const file of skippedLinesCallback ? files : []) {
      const { texts } = await skippedLines(new InputFile(file, settings, []), rules);
      for (const text of texts) await skippedLinesCallback!.handleLine(text);
    }
  }

  const tokenizer = scannable(values, rules);
  if (!tokenizer) {
    const map = (row: Row): Awaitable<unknown> => lineMapper.mapLine(row.text(0), row.origin()!.line);
    return new MappingReader(settings, context, lineInput(rules), map, announceSkipped);
  }
  const { delimiter, quote } = tokenizer;
  const names = tokenizer.values.names!;
  const mapper = (lineMapper as stock.DefaultLineMapper).values.fieldSetMapper;
  const csv = {
    ...settings,
    delimiter,
    quote,
    header: false,
    columns: names.join(),
    comment: rules.comments[0],
  } as CsvReaderSettings;
  const trims = mapper instanceof stock.BeanWrapperFieldSetMapper;
  const format = delimitedInput(csv, rules, trims);
  if ((trims || mapper instanceof stock.PassThroughFieldSetMapper) && !skippedLinesCallback)
    return new FileReader(settings, context, format);
  const map = (row: Row): Awaitable<unknown> =>
    mapper.mapFieldSet(
      new Fields(
        names.map((_, index) => row.text(index)),
        names,
      ),
    );
  return new MappingReader(settings, context, format, map, announceSkipped);
}
