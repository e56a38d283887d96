import { resolve } from 'node:path';
import type { BuiltInContext, BuiltInReader, InputState } from '../artifacts/built-in.ts';
import { NAMED_PROPERTY } from '../artifacts/files/properties.ts';
import { formats } from '../artifacts/formats/declarations.ts';
import { readerFor } from '../artifacts/formats/by-extension.ts';
import type { Properties } from '../definition/model.ts';
import { DataError, StepwellError } from '../errors.ts';
import type { Columns } from '../rows/columns.ts';
import type { Row } from '../rows/row.ts';
import { sameStamp, stampOf } from '../storage/fingerprint.ts';
import { didYouMean } from '../suggestion.ts';
import { fixedText } from './compiler/compiler.ts';
import type { Environment } from './environment.ts';
import { KeyIndex, Lookup, LookupValues } from './lookup.ts';
import { formulaError, type Node, nodesOf } from './syntax/tree.ts';
import { Cell, TextReader } from './values/value.ts';

const MAX_LOOKUP_ROWS = 2_000_000;
const WITH_SHEET = /^(.*\.xls[xm])#(.+)$/is;

/** Reads one named column of a lookup file's rows, whose shape may change from file to file of a glob. */
class NamedColumn {
  private readonly path: string;
  private readonly name: string;
  private readonly node: Node;
  private shape: { columns: Columns; index: number; reader: TextReader } | undefined;

  constructor(path: string, name: string, node: Node) {
    this.path = path;
    this.name = name;
    this.node = node;
  }

  find(columns: Columns): NonNullable<NamedColumn['shape']> {
    if (this.shape?.columns === columns) return this.shape;
    const index = columns.indexOf(this.name);
    if (index >= 0)
      return (this.shape = { columns, index, reader: new TextReader(columns.spellingAt(index), this.name) });
    const hint = didYouMean(this.name, columns.names) || ` Its columns are ${columns.names.slice(0, 30).join(', ')}.`;
    throw formulaError(`There is no column "${this.name}" in ${this.path}.${hint}`, this.node, 'missing-column');
  }

  cell(row: Row): Cell {
    const { index, reader } = this.find(row.columns);
    return new Cell(row.text(index), row.kind(index), reader);
  }
}

/** All that the formulas want of one file, so that it is read once. */
class LookupFile {
  readonly path: string;
  /** The reader's. */
  readonly properties: Properties;
  inputs: InputState[] | undefined;
  private readonly keys = new Map<string, { column: NamedColumn; index: KeyIndex }>();
  private readonly values = new Map<string, { column: NamedColumn; cells: LookupValues }>();

  /** Takes those of the properties that its format has. */
  constructor(name: string, properties: Properties) {
    const [, path = name, sheet] = WITH_SHEET.exec(name) ?? [];
    const known = formats.find((format) => format.name === readerFor(path))!.properties;
    const taken = Object.entries(properties).filter(([property]) => Object.hasOwn(known, property));
    this.path = path;
    this.properties = { ...Object.fromEntries(taken), ...(sheet && { sheet }), path };
  }

  /** The lookup finds nothing until the file is read. */
  want({ parts }: Node, key: string, value: string): Lookup {
    const { path, keys, values } = this;
    if (!keys.has(key)) keys.set(key, { column: new NamedColumn(path, key, parts[1]), index: new KeyIndex(path, key) });
    if (!values.has(value))
      values.set(value, { column: new NamedColumn(path, value, parts[3]), cells: new LookupValues() });
    return new Lookup(keys.get(key)!.index, values.get(value)!.cells);
  }

  async read(context: BuiltInContext): Promise<void> {
    const names = [...this.keys.keys(), ...this.values.keys()];
    const reader = await context.create<BuiltInReader>(readerFor(this.path), this.properties, names);
    try {
      await reader.open(null);
      await this.readRows(reader);
      reader.mark();
      this.inputs = reader.seal().inputs;
    } catch (error) {
      if (!(error instanceof StepwellError)) throw error;
      // Or the remedy would be taken for one of the step's own reader.
      error.message = error.message.replace(NAMED_PROPERTY, `the step's property "lookup.$2"`);
      // A bad row here would otherwise be blamed on, and skipped as, a row of the step's own input.
      if (!(error instanceof DataError)) throw error;
      throw new StepwellError('bad-lookup-file', error.message, {
        place: { file: this.path, ...error.place },
        cause: error,
      });
    } finally {
      await reader.close();
    }
  }

  private async readRows(reader: BuiltInReader): Promise<void> {
    const keys = [...this.keys.values()];
    const values = [...this.values.values()];
    if (reader.columns) for (const { column } of [...keys, ...values]) column.find(reader.columns);
    for (let number = 0, row; (row = await reader.readItem()); number++) {
      if (number === MAX_LOOKUP_ROWS) {
        const message = `A lookup file may have ${MAX_LOOKUP_ROWS} rows. Join a larger one with the sql batchlet.`;
        throw new StepwellError('lookup-too-large', message, { place: { file: this.path } });
      }
      for (const { column, index } of keys) index.add(column.cell(row), number, row);
      for (const { column, cells } of values) cells.add(column.cell(row));
      reader.mark();
    }
  }
}

function fixedArgument(environment: Environment, node: Node): string {
  const ofRow = [
    ...nodesOf(node, 'column'),
    ...nodesOf(node, 'call').filter(({ name }) => /^(lookup|source_)/.test(name)),
  ];
  if (ofRow.length === 0) return fixedText(environment, node);
  const message = "A lookup's file and columns are the same for every row. Write the file as 'rates.csv' or $name.";
  throw formulaError(message, ofRow[0]);
}

/** The files that this thread last read for a partition. The step's other partitions need not read them again. */
let kept: { key: string; files: Map<string, LookupFile> } | undefined;

function filesFor(key: string, context: BuiltInContext): Map<string, LookupFile> {
  const unchanged = ({ inputs }: LookupFile): boolean =>
    inputs?.every(({ path, stamp }) => sameStamp(stamp, stampOf(path))) ?? false;
  return context.partition && kept?.key === key && [...kept.files.values()].every(unchanged) ? kept.files : new Map();
}

export async function loadLookups(
  calls: readonly Node[],
  environment: Environment,
  context: BuiltInContext,
  properties: Properties,
): Promise<void> {
  const wanted = calls.map(({ parts }) => [0, 1, 3].map((index) => fixedArgument(environment, parts[index])));
  const key = JSON.stringify([context.stagingTag, context.job.executionId, wanted, properties]);
  const files = filesFor(key, context);
  calls.forEach((call, index) => {
    const [name, keyColumn, valueColumn] = wanted[index];
    if (name.trim() === '') throw formulaError('The name of the lookup file is blank.', call.parts[0]);
    if (!files.has(name)) files.set(name, new LookupFile(resolve(context.workingFolder, name), properties));
    environment.addLookup(call, files.get(name)!.want(call, keyColumn, valueColumn));
  });
  const unused = Object.keys(properties).find((name) =>
    [...files.values()].every((file) => !(name in file.properties)),
  );
  if (unused) throw new StepwellError('bad-property', `No lookup file's reader has the property "${unused}".`);
  for (const file of files.values()) {
    if (!file.inputs) await file.read(context);
    for (const input of file.inputs!) context.recordInput(input);
  }
  kept = context.partition ? { key, files } : undefined;
}
