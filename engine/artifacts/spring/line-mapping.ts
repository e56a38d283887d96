import { ParseError, StepwellError } from '../../errors.ts';
import { naturalValue } from '../../rows/objects.ts';
import { matches } from '../../wildcards.ts';
import type { Awaitable } from '../interfaces.ts';
import { Fields } from './fields.ts';
import type { FieldSet, FieldSetMapper, LineMapper, LineTokenizer } from './interfaces.ts';
import { whenReady } from './pending.ts';
import { type Range, parseRanges } from './ranges.ts';

// Spring's tokenizers and mappers. With no Java class to fill, a mapper gives a plain object whose values are text.

interface TokenizerValues {
  names?: string[];
  strict?: boolean;
}

function fieldsOf(tokens: string[], { names = [], strict = true }: TokenizerValues): Fields {
  if (names.length === 0 || tokens.length === names.length) return new Fields(tokens, names);
  if (!strict)
    return new Fields(
      names.map((_, index) => tokens[index] ?? ''),
      names,
    );
  throw new ParseError(
    `This row has ${tokens.length} ${tokens.length === 1 ? 'cell' : 'cells'}, and there should be ${names.length}.`,
  );
}

export class DelimitedLineTokenizer implements LineTokenizer {
  readonly delimiter: string;
  readonly quote: string;

  constructor(
    readonly values: TokenizerValues & { delimiter?: string; quoteCharacter?: string; includedFields?: number[] },
  ) {
    this.delimiter = values.delimiter ?? ',';
    this.quote = values.quoteCharacter ?? '"';
  }

  tokenize(line: string): Fields {
    const { includedFields = [] } = this.values;
    const tokens = line === '' ? [] : line.includes(this.quote) ? this.splitQuoted(line) : line.split(this.delimiter);
    return fieldsOf(
      includedFields.length > 0 ? tokens.filter((_, index) => includedFields.includes(index)) : tokens,
      this.values,
    );
  }

  /** A delimiter counts only after an even number of quotes. */
  private splitQuoted(line: string): string[] {
    const { delimiter, quote } = this;
    const tokens: string[] = [];
    let open = false;
    for (const part of line.split(delimiter)) {
      tokens.push(open ? tokens.pop() + delimiter + part : part);
      if (part.split(quote).length % 2 === 0) open = !open;
    }
    return tokens.map((token) => {
      const bare = token.trim();
      const isQuoted = bare.length > 1 && bare.startsWith(quote) && bare.endsWith(quote);
      return isQuoted
        ? bare
            .slice(1, -1)
            .split(quote + quote)
            .join(quote)
        : token;
    });
  }
}

export class FixedLengthTokenizer implements LineTokenizer {
  private readonly ranges: Range[];
  private readonly shortest: number;
  private readonly longest: number;

  constructor(private readonly values: TokenizerValues & { columns: string[] }) {
    this.ranges = parseRanges(values.columns);
    this.longest = Math.max(...this.ranges.map(([, end]) => end));
    this.shortest = Math.max(...this.ranges.map(([start, end]) => (end === Infinity ? start + 1 : end)));
  }

  tokenize(line: string): Fields {
    const { length } = line;
    if (this.values.strict !== false && (length < this.shortest || length > this.longest)) {
      throw new ParseError(
        `This line has ${length} characters, and the columns take ${this.shortest}. Correct it, or set the tokenizer's "strict" to false.`,
      );
    }
    return fieldsOf(
      this.ranges.map(([start, end]) => line.slice(start, end)),
      this.values,
    );
  }
}

/** Spring tries the patterns in reverse alphabetical order, which puts `AB*` before `A*`, and `*` last. */
function chooser<Delegate>(byPattern: Record<string, Delegate>): (line: string) => Delegate {
  const patterns = Object.keys(byPattern).sort().reverse();
  return (line) => {
    const found = patterns.find((pattern) => matches(pattern, line));
    if (found === undefined) throw new ParseError(`This line matches none of the patterns ${patterns.join(', ')}.`);
    return byPattern[found];
  };
}

export class PatternMatchingCompositeLineTokenizer implements LineTokenizer {
  private readonly choose: (line: string) => LineTokenizer;

  constructor({ tokenizers }: { tokenizers: Record<string, LineTokenizer> }) {
    this.choose = chooser(tokenizers);
  }

  tokenize(line: string): ReturnType<LineTokenizer['tokenize']> {
    return this.choose(line).tokenize(line);
  }
}

function objectOf(fields: FieldSet, read: (index: number) => string): Record<string, string> {
  return Object.fromEntries(fields.getNames().map((name, index) => [name, read(index)]));
}

export class PassThroughFieldSetMapper implements FieldSetMapper {
  mapFieldSet(fields: FieldSet): unknown {
    return fields.getNames().length > 0 ? objectOf(fields, (index) => fields.readRawString(index)) : fields.getValues();
  }
}

export class ArrayFieldSetMapper implements FieldSetMapper {
  mapFieldSet(fields: FieldSet): unknown {
    return fields.getValues();
  }
}

export class BeanWrapperFieldSetMapper implements FieldSetMapper {
  mapFieldSet(fields: FieldSet): unknown {
    if (fields.getNames().length > 0) return objectOf(fields, (index) => fields.readString(index));
    throw new StepwellError('bad-property', 'This mapper needs the names of the fields. Give the tokenizer "names".');
  }
}

export { BeanWrapperFieldSetMapper as RecordFieldSetMapper };

function mapLine(line: string, tokenizer: LineTokenizer, mapper: FieldSetMapper): Awaitable<unknown> {
  return whenReady(tokenizer.tokenize(line), (tokens) => mapper.mapFieldSet(Fields.of(tokens)));
}

export class DefaultLineMapper implements LineMapper {
  constructor(readonly values: { lineTokenizer: LineTokenizer; fieldSetMapper: FieldSetMapper }) {}

  mapLine(line: string): Awaitable<unknown> {
    return mapLine(line, this.values.lineTokenizer, this.values.fieldSetMapper);
  }
}

export class PatternMatchingCompositeLineMapper implements LineMapper {
  private readonly tokenizer: LineTokenizer;
  private readonly mapperFor: (line: string) => FieldSetMapper;

  constructor(values: { tokenizers: Record<string, LineTokenizer>; fieldSetMappers: Record<string, FieldSetMapper> }) {
    this.tokenizer = new PatternMatchingCompositeLineTokenizer(values);
    this.mapperFor = chooser(values.fieldSetMappers);
  }

  mapLine(line: string): Awaitable<unknown> {
    return mapLine(line, this.tokenizer, this.mapperFor(line));
  }
}

export class PassThroughLineMapper implements LineMapper {
  mapLine(line: string): string {
    return line;
  }
}

export class JsonLineMapper implements LineMapper {
  mapLine(line: string): unknown {
    return naturalValue(line, 'json');
  }
}
