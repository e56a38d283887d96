import type { Awaitable } from '../interfaces.ts';

// What the beans that only a Spring job has implement. The names are Spring Batch's.

/** A line's fields, by name or by index from 0. */
export interface FieldSet {
  getNames(): string[];
  getValues(): string[];
  getFieldCount(): number;
  /** Without the spaces around it. */
  readString(field: string | number): string;
  readRawString(field: string | number): string;
  /** The fallback stands for an empty field. */
  readInt(field: string | number, fallback?: number): number;
  readLong(field: string | number, fallback?: number): number;
  readDouble(field: string | number, fallback?: number): number;
  /** The exact digits, as text; null for an empty field. */
  readBigDecimal(field: string | number): string | null;
  readBoolean(field: string | number, trueValue?: string): boolean;
  /** As `2024-01-31`, or `2024-01-31T09:30:00`. */
  readDate(field: string | number, pattern?: string): string;
}

export interface LineMapper<Item = unknown> {
  mapLine(line: string, lineNumber: number): Awaitable<Item>;
}

export interface LineTokenizer {
  /** Gives a list of fields, an object of named ones, or what one of Spring's tokenizers gave. */
  tokenize(line: string): Awaitable<FieldSet | string[] | Record<string, string>>;
}

export interface FieldSetMapper<Item = unknown> {
  mapFieldSet(fields: FieldSet): Awaitable<Item>;
}

export interface LineCallbackHandler {
  handleLine(line: string): Awaitable<void>;
}

export interface LineAggregator<Item = unknown> {
  aggregate(item: Item): Awaitable<string>;
}

export interface FieldExtractor<Item = unknown> {
  extract(item: Item): Awaitable<unknown[]>;
}

export interface TextWriter {
  write(text: string): void;
}

export interface FlatFileHeaderCallback {
  writeHeader(writer: TextWriter): Awaitable<void>;
}

export interface FlatFileFooterCallback {
  writeFooter(writer: TextWriter): Awaitable<void>;
}

export interface Validator<Item = unknown> {
  /** Throws a `ValidationError` for an item that is not valid. */
  validate(item: Item): Awaitable<void>;
}

export interface Classifier<Item = unknown, Delegate = unknown> {
  /** Gives one of the writers or processors that it was given. */
  classify(item: Item): Delegate;
}

type Entries = Map<string, unknown> | Record<string, unknown>;

export interface Partitioner {
  /** Gives each partition's name, and the entries that its execution context starts with. */
  partition(gridSize: number): Awaitable<Map<string, Entries> | Record<string, Entries>>;
}

export interface SkipPolicy {
  /** `skipCount` is -1 when the step only asks whether an error is of a kind that can be skipped. */
  shouldSkip(error: unknown, skipCount: number): boolean;
}

export interface JobParametersValidator {
  /** Throws to refuse the launch. */
  validate(parameters: Record<string, string>): Awaitable<void>;
}

export interface JobParametersIncrementer {
  /** Is given the last instance's parameters. A whole number is stored as a `java.lang.Long`. */
  getNext(parameters: Record<string, string>): Awaitable<Record<string, string | number>>;
}

export interface JobParametersExtractor {
  getJobParameters(): Awaitable<Record<string, string>>;
}
