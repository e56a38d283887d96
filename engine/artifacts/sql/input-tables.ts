import { DataError, located, StepwellError } from '../../errors.ts';
import { columnKey } from '../../rows/columns.ts';
import { parseTypes, unreadable } from '../../rows/types.ts';
import type { PassedOver } from '../../runtime/executions.ts';
import { didYouMean } from '../../suggestion.ts';
import type { BuiltInContext, BuiltInReader, InputState } from '../built-in.ts';
import { NAMED_PROPERTY } from '../files/properties.ts';
import type { Example } from './column-profile.ts';
import type { ColumnUsage } from './column-usage.ts';
import { type Database, quoteName } from './database.ts';
import { Intake, type IntakeColumn, nullIfEmpty } from './intake.ts';
import { trimmed } from './rewriting.ts';
import type { Source } from './sources.ts';

export interface InputColumn extends Pick<IntakeColumn, 'name' | 'profile'> {
  key: string;
  /** The type that the query sees; undefined for a column with no values. */
  type: string | undefined;
}

interface Loaded {
  name: string;
  intake: Intake;
  /** SQL that reads the intake's rows. */
  rows: string;
}

const CLASS_NAMES = { number: 'numbers', date: 'dates', word: 'words' };

export function shown({ text, origin }: Example): string {
  const value = JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
  return origin ? `${value} (${located('', origin).slice(0, -2)})` : value;
}

export function listed(what: string, name: string, known: readonly string[]): string {
  const names = [...new Set(known)];
  const all =
    names.length > 0 ? ` The ${what} are ${names.slice(0, 30).join(', ')}${names.length > 30 ? '…' : '.'}` : '';
  return didYouMean(name, names) || all;
}

/** How `types` spells a column. */
export const declarable = (name: string): string => (/^[\p{L}\p{N}_]+$/u.test(name) ? name : `[${name}]`);

/** Refuses a column that would be compared as text, and so give wrong answers, because of a few stray values. */
function checkOneKind({ name, profile: { examples } }: IntakeColumn): void {
  const { ambiguous } = examples;
  if (ambiguous) {
    const { message } = unreadable(ambiguous.text, name, ambiguous.why!.replace("the reader's", "the step's"));
    const { file, line } = ambiguous.origin ?? {};
    const otherwise = `If the column holds codes, set types="${declarable(name)} text".`;
    throw new StepwellError('mixed-column', `${message} ${otherwise}`, { place: { file, line } });
  }
  const [first, second] = (['number', 'date', 'word'] as const).filter((kind) => examples[kind]);
  if (!second) return;
  const both = [first, second].map((kind) => `${CLASS_NAMES[kind]}, such as ${shown(examples[kind]!)}`);
  throw new StepwellError(
    'mixed-column',
    `The column "${name}" mixes ${both.join(', with ')}. Correct the file, or set types="${declarable(name)} text" to use it as text.`,
  );
}

/** A reader's message names its own properties, which a query's step spells differently. */
function withQueryProperties(message: string, table: string): string {
  const isPath = /[./\\]/.test(table);
  const reworded = message.replace(NAMED_PROPERTY, (_, _owner, property: string) =>
    property === 'decimalMark' || property === 'dateFormat'
      ? `the step's ${property}`
      : `the step's property "table.${isPath ? '<name>' : table}.${property}"`,
  );
  return reworded.includes('"table.<name>.')
    ? `${reworded} First give the file a name, with "table.<name>".`
    : reworded;
}

/** The files of a query, read by the built-in readers and given to DuckDB as views. */
export class InputTables {
  readonly inputs: InputState[] = [];
  readonly passedOver: PassedOver = {};
  readonly columns: InputColumn[] = [];
  /** The names of all columns, whether or not the query needs them. */
  readonly names: string[] = [];
  rows = 0;

  constructor(
    private readonly database: Database,
    private readonly usage: ColumnUsage,
    private readonly context: BuiltInContext,
  ) {}

  async load(sources: readonly Source[], declaredTypes: string | undefined): Promise<void> {
    const { usage } = this;
    const types = parseTypes(declaredTypes);
    const tables: Loaded[] = [];
    for (const source of sources) {
      const intake = new Intake(this.database.folder, {
        isNeeded: (key) => usage.isNeeded(key),
        isComputed: (key) => usage.isComputed(key),
        types,
      });
      try {
        await this.read(source, intake);
        tables.push({ name: source.name, intake, rows: intake.finish() });
      } finally {
        intake.close();
      }
    }
    const keys = new Set(this.names.map(columnKey));
    const unknown = types.find(({ column }) => !keys.has(columnKey(column)))?.column;
    if (unknown && keys.size > 0) {
      const message = `There is no column "${unknown}", which "types" names.${listed('columns', unknown, this.names)}`;
      throw new StepwellError('missing-column', message);
    }
    const codes = this.comparedWithCodes(tables.flatMap(({ intake }) => intake.columns));
    for (const { name, intake, rows } of tables) {
      const cells = intake.columns.map((column) => `${this.cell(column, codes)} AS ${quoteName(column.name.trim())}`);
      // A file with no rows may have no header either, and then it has whatever columns the query names.
      const blanks = intake.names.size === 0 && usage.named.size > 0 ? [...usage.named] : ['#'];
      const list = cells.length > 0 ? cells : blanks.map((blank) => `NULL AS ${quoteName(blank)}`);
      await this.database.run(`CREATE TEMP VIEW ${quoteName(name)} AS SELECT ${list.join(', ')} FROM ${rows}`);
    }
  }

  /** The input columns that a name in the query may stand for. */
  behind(key: string): InputColumn[] {
    const sources = this.usage.sourcesOf(key);
    return this.columns.filter((column) => sources.includes(column.key));
  }

  private async read({ name, reader: ref, properties }: Source, intake: Intake): Promise<void> {
    const { context } = this;
    const reader = await context.create<BuiltInReader>(ref, properties, [...this.usage.named]);
    try {
      await reader.open(null);
      if (reader.columns) intake.expect(reader.columns);
      for (;;) {
        let row = reader.readItem();
        if (row instanceof Promise) {
          row = await row;
          context.signal.throwIfAborted();
        }
        if (row === null) break;
        intake.add(row);
      }
      reader.mark();
      const { inputs, passedOver } = reader.seal();
      for (const input of inputs)
        this.inputs.push(input.path === properties.path ? input : { ...input, pattern: properties.path });
      for (const [kind, count] of Object.entries(passedOver))
        this.passedOver[kind] = (this.passedOver[kind] ?? 0) + count;
      this.names.push(...intake.names);
      this.rows += intake.rows;
    } catch (error) {
      if (error instanceof StepwellError) error.message = withQueryProperties(error.message, name);
      // A query over fewer rows would give a wrong answer, so no list of skippable errors may let this pass.
      throw error instanceof DataError
        ? new StepwellError(error.code, error.message, { place: error.place, cause: error })
        : error;
    } finally {
      await reader.close();
    }
  }

  /** The columns that are matched with codes or words, where `7` must not pass for `007`, nor `A7` fail the query. */
  private comparedWithCodes(columns: readonly IntakeColumn[]): Set<string> {
    const { usage } = this;
    const texts = new Set(
      columns.filter(({ profile }) => profile.type(38) === 'VARCHAR').map(({ name }) => columnKey(name)),
    );
    const pairs = usage.compared.map((pair) => pair.flatMap((key) => usage.sourcesOf(key)));
    return new Set(pairs.filter((keys) => keys.some((key) => texts.has(key))).flat());
  }

  private cell(column: IntakeColumn, codes: Set<string>): string {
    const { usage } = this;
    const { name, profile } = column;
    const key = columnKey(name);
    if (usage.isNamedInComputation(key)) checkOneKind(column);
    let type = profile.type(38);
    const isCode = codes.has(key) && profile.declared === undefined && /^BIGINT$|,0\)$/.test(type ?? '');
    if (isCode || (!usage.isComputed(key) && profile.changesAsType)) type = 'VARCHAR';
    this.columns.push({ name, profile, key, type });
    if (type === undefined) return usage.isTakenForDate(key) ? 'NULL::DATE' : codes.has(key) ? 'NULL::VARCHAR' : 'NULL';
    if (type !== 'VARCHAR') return column.as(type);
    // Given a bare field, DuckDB would move a cast in the query into the scan, where it fails on rows that are filtered out.
    return nullIfEmpty(profile.padded && usage.isKey(key) ? trimmed(column.asWritten) : column.asWritten);
  }
}
