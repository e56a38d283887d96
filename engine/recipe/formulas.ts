import { parse } from 'node:path';
import { columnKey, type Spelling } from '../rows/columns.ts';
import { dateReadings, readDate } from '../rows/dates.ts';
import { numberReadings, readNumber, trimZeros } from '../rows/numbers.ts';
import { namesSecret } from '../library/parameters.ts';
import type { LookupColumn, Recipe, RecipeColumn, RowFilter } from './recipe.ts';

// A recipe's choices as formulas. Names and values are quoted here and nowhere else.

const KEYWORDS = /^(and|or|not|when|then|else|as|case|end|in|is|like|between|null|true|false|cast|except|exclude)$/i;

export function quoteName(name: string): string {
  const plain = /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !KEYWORDS.test(name) && !/^current_/i.test(name);
  return plain ? name : `[${name.replaceAll(']', ']]')}]`;
}

function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** An entry of a `types` property, which has no escapes; undefined for a name that neither kind of quotes can hold. */
export function typeEntry(name: string, type: string): string | undefined {
  if (!/[[\]]/.test(name)) return `${quoteName(name)} ${type}`;
  return name.includes('"') ? undefined : `"${name}" ${type}`;
}

export function isWritten(column: RecipeColumn): boolean {
  return column.kind !== 'file' || column.keep;
}

export function columnById({ columns }: Recipe, id: string | null): RecipeColumn | undefined {
  return columns.find((column) => column.id === id);
}

export function lookupsOf({ columns }: Recipe): LookupColumn[] {
  return columns.filter((column) => column.kind === 'lookup');
}

/** The job parameter of each lookup file, by its path. */
export function lookupParameters(recipe: Recipe): Map<string, string> {
  const parameters = new Map<string, string>();
  const taken = new Set(['input', 'output', 'details', 'encoding', 'skips']);
  for (const file of new Set(lookupsOf(recipe).map((lookup) => lookup.file))) {
    const word = /^\p{L}[\p{L}\p{N}]*/u.exec(parse(file).name)?.[0].toLowerCase();
    const stem = word && !namesSecret(word) && !/^(date|day)$/.test(word) ? word : 'list';
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}${count}`;
    taken.add(name);
    parameters.set(file, name);
  }
  return parameters;
}

export function lookupProperties(recipe: Recipe): Record<string, string> {
  const encoding = lookupsOf(recipe).find((lookup) => lookup.encoding)?.encoding;
  return encoding ? { encoding } : {};
}

/** In a formula the file's names come first, so an added column that shares one is spelled out. */
function referenceTo(recipe: Recipe, id: string, before = Infinity): string {
  const index = recipe.columns.findIndex((column) => column.id === id);
  const column = recipe.columns[index];
  if (column?.kind === 'file') return quoteName(column.source);
  if (!column || index >= before) return 'null';
  const shadowed = recipe.columns.some(
    (other) => other.kind === 'file' && columnKey(other.source) === columnKey(column.name),
  );
  return shadowed ? `(${formulaOf(recipe, column)})` : quoteName(column.name.trim());
}

/** A spreadsheet's `=` gives way to a space, so that positions stay as they were typed. */
function typedFormula(text: string): string {
  return text.replace(/^(\s*)=/, '$1 ');
}

export function formulaOf(recipe: Recipe, column: RecipeColumn): string {
  if (column.kind === 'file') return quoteName(column.source);
  if (column.kind === 'formula') return typedFormula(column.formula);
  const { file, sheet, key, keyColumn, valueColumn, fallback, type } = column;
  const parts = [
    `$${lookupParameters(recipe).get(file)}${sheet ? ` & ${quoteText(`#${sheet}`)}` : ''}`,
    quoteText(keyColumn),
    referenceTo(recipe, key, recipe.columns.indexOf(column)),
    quoteText(valueColumn),
    ...(fallback === null ? [] : [quoteText(fallback)]),
  ];
  const found = `lookup(${parts.join(', ')})`;
  return { asIs: found, decimal: `number(${found})`, date: `date(${found})` }[type];
}

function holdingOf(column: RecipeColumn | undefined): string | undefined {
  if (!column || column.kind === 'formula') return undefined;
  if (column.type === 'asIs') return column.kind === 'file' ? column.holds : undefined;
  const byType = { decimal: 'number', integer: 'number', date: 'date', datetime: 'date' };
  return byType[column.type as keyof typeof byType] ?? 'text';
}

/** How the input spells its values, as far as the recipe knows. What is typed into a filter is read the same way. */
function spellingOf({ input: { settings } }: Recipe): Spelling {
  return {
    decimalMark: (settings.decimalMark || settings.usualDecimalMark || undefined) as Spelling['decimalMark'],
    dateOrder: (settings.usualDateOrder || undefined) as Spelling['dateOrder'],
    dateFormat: settings.dateFormat || undefined,
  };
}

/** A number or date is compared as one where text would give the wrong order, or miss `19.9` in `19.90`. */
function comparedAs(recipe: Recipe, { test, value, column }: RowFilter): 'date' | 'number' | 'text' {
  const holding = holdingOf(columnById(recipe, column));
  const ordering = test !== '=' && test !== '!=';
  const looksLikeDate = /\D/.test(value) && (readDate(value, {}) ?? dateReadings(value).dmy ?? dateReadings(value).mdy);
  if (holding === 'date' || (ordering && holding !== 'number' && looksLikeDate)) return 'date';
  const isNumber = Object.values(numberReadings(value)).some(Boolean);
  return holding === 'number' || (ordering && isNumber) ? 'number' : 'text';
}

/** The two numbers that a filter's value could be, as `1.000` is to someone who writes points between thousands. */
export function doubtAbout(recipe: Recipe, filter: RowFilter): [decimal: string, whole: string] | undefined {
  const value = filter.value.trim();
  const { decimalMark } = spellingOf(recipe);
  const isComparison = /^[=!<>]/.test(filter.test) && comparedAs(recipe, filter) === 'number';
  if (!isComparison || !/^-?[1-9]\d{0,2}\.\d{3}$/.test(value) || decimalMark === '.') return undefined;
  if (value.endsWith('0')) return [trimZeros(value), value.replace('.', '')];
  return decimalMark === ',' ? [value.replace('.', ','), value.replace('.', '')] : undefined;
}

function comparand(recipe: Recipe, filter: RowFilter): string {
  const { value } = filter;
  const kind = comparedAs(recipe, filter);
  const spelling = spellingOf(recipe);
  if (kind === 'text') return quoteText(value);
  if (kind === 'date') return `datetime(${quoteText(readDate(value, spelling) ?? value)})`;
  const number = readNumber(value, spelling) ?? value.trim();
  return /^-?\d+(\.\d+)?$/.test(number) ? number : `number(${quoteText(value)})`;
}

export function conditionOf(recipe: Recipe, filter: RowFilter): string {
  const subject = referenceTo(recipe, filter.column);
  const text = quoteText(filter.value);
  switch (filter.test) {
    case 'formula':
      return typedFormula(filter.value);
    case 'blank':
      return `${subject} is null`;
    case 'filled':
      return `${subject} is not null`;
    case 'contains':
      return `contains(${subject}, ${text})`;
    case 'lacks':
      return `not contains(${subject}, ${text})`;
    case 'starts':
      return `starts_with(${subject}, ${text})`;
    default:
      return `${subject} ${filter.test} ${comparand(recipe, filter)}`;
  }
}

/**
 * What a summary needs a column to be. Converting it in the chunk step lets a bad value be set aside with its row,
 * where in the query it would fail the job.
 */
export function measureOf(recipe: Recipe, column: RecipeColumn): 'number' | 'date' | undefined {
  const uses = recipe.summary?.totals.filter((total) => total.column === column.id).map((total) => total.of) ?? [];
  if (uses.includes('sum') || uses.includes('avg')) return 'number';
  if (!uses.includes('min') && !uses.includes('max')) return undefined;
  return holdingOf(column) === 'date' ? 'date' : 'number';
}

/** The function that a column's formula goes through on its way to a summary, if its type has not seen to that. */
export function conversionOf(recipe: Recipe, column: RecipeColumn): string | undefined {
  const measure = measureOf(recipe, column);
  const declared = column.kind !== 'formula' && column.type !== 'asIs' && holdingOf(column) === measure;
  return declared ? undefined : measure;
}

export function readerProperties({ input, columns, filters }: Recipe): Record<string, string> {
  const types = columns.flatMap((column) => {
    if (column.kind !== 'file' || column.type === 'asIs') return [];
    // A value in a column that nothing uses must not cost its row.
    const used =
      column.keep ||
      filters.some((filter) => filter.column === column.id) ||
      columns.some((other) => other.kind === 'lookup' && other.key === column.id);
    return (used && typeEntry(column.source, column.type)) || [];
  });
  return givenSettings({ ...input.settings, types: types.join(', ') });
}

export function givenSettings(settings: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(settings).filter(([name, value]) => value !== '' && name !== 'path'));
}
