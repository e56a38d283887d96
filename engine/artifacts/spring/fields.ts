import { ConversionError, StepwellError } from '../../errors.ts';
import { readDate, whyNotDate } from '../../rows/dates.ts';
import { readNumber, whyNotNumber } from '../../rows/numbers.ts';
import { didYouMean } from '../../suggestion.ts';
import type { FieldSet, LineTokenizer } from './interfaces.ts';

type Field = string | number;

const POINT = { decimalMark: '.' } as const;

export class Fields implements FieldSet {
  constructor(
    private readonly values: readonly string[],
    private readonly names: readonly string[] = [],
  ) {}

  /** Of whatever a tokenizer gave. */
  static of(tokens: Awaited<ReturnType<LineTokenizer['tokenize']>>): Fields {
    if (tokens instanceof Fields) return tokens;
    return Array.isArray(tokens) ? new Fields(tokens) : new Fields(Object.values(tokens), Object.keys(tokens));
  }

  getNames(): string[] {
    return [...this.names];
  }

  getValues(): string[] {
    return [...this.values];
  }

  getFieldCount(): number {
    return this.values.length;
  }

  readRawString(field: Field): string {
    const value = this.values[typeof field === 'number' ? field : this.names.indexOf(field)];
    if (value !== undefined) return value;
    if (typeof field === 'number')
      throw new ConversionError(`There is no field ${field}: the line has ${this.values.length}, numbered from 0.`);
    const hint = didYouMean(field, this.names) || ` The tokenizer's names are: ${this.names.join(', ') || 'none'}.`;
    throw new StepwellError('unknown-column', `There is no field "${field}".${hint}`);
  }

  readString(field: Field): string {
    return this.readRawString(field).trim();
  }

  readBigDecimal(field: Field): string | null {
    const text = this.readString(field);
    return text === '' ? null : (readNumber(text, POINT) ?? this.refuse(field, whyNotNumber(text, POINT)));
  }

  readDouble(field: Field, fallback?: number): number {
    return Number(this.readBigDecimal(field) ?? fallback ?? this.refuse(field, 'is not a number.'));
  }

  readLong(field: Field, fallback?: number): number {
    const number = this.readDouble(field, fallback);
    return Number.isSafeInteger(number) ? number : this.refuse(field, 'is not a whole number of up to 15 digits.');
  }

  readInt(field: Field, fallback?: number): number {
    return this.readLong(field, fallback);
  }

  readBoolean(field: Field, trueValue = 'true'): boolean {
    return this.readString(field) === trueValue;
  }

  readDate(field: Field, dateFormat?: string): string {
    const text = this.readString(field);
    return readDate(text, { dateFormat }) ?? this.refuse(field, whyNotDate(text, { dateFormat }));
  }

  private refuse(field: Field, why: string): never {
    throw new ConversionError(`In field ${JSON.stringify(field)}, "${this.readString(field)}" ${why}`);
  }
}
