import { StepwellError } from '../../errors.ts';
import type { DatabaseError } from './database-error.ts';
import type { Bindings } from './database.ts';
import { declarable, type InputColumn, listed, shown } from './input-tables.ts';

/** What the query could have meant. */
export interface Known {
  tables: readonly string[];
  names: readonly string[];
  columns: readonly InputColumn[];
}

/** Where DuckDB points in a statement, and the text that it points at. */
export function spotIn(statement: string, { report }: DatabaseError): { at: number; text: string } | undefined {
  if (!report.location) return undefined;
  const [offset, length] = JSON.parse(report.location) as number[];
  const bytes = Buffer.from(statement);
  return { at: bytes.toString('utf8', 0, offset).length, text: bytes.toString('utf8', offset, offset + length) };
}

/** XML turns the line ends of an attribute into spaces, so the text itself is the surest way to show a place. */
function where(query: string, at: number): string {
  const squeezed = (text: string): string => text.replace(/\s+/g, ' ');
  const before = squeezed(query.slice(0, at)).trimStart();
  const after = squeezed(query.slice(at)).trimEnd();
  const excerpt = `${before.length > 30 ? '…' : ''}${before.slice(-30)}▶${after.slice(0, 40)}${after.length > 40 ? '…' : ''}`;
  return ` At character ${at + 1} of the query: ${excerpt}`;
}

/** Why the column nearest to the error is text, where a number or date was needed. */
function whyText(query: string, at: number, { columns }: Known): string {
  const start = Math.max(0, at - 30);
  const near = query.slice(start, at + 60).toLowerCase();
  const distance = ({ key }: InputColumn): number => Math.abs(start + near.indexOf(key) - at);
  const [column] = columns
    .filter(
      ({ key, type }) =>
        type === 'VARCHAR' &&
        near.split(/[^\p{L}\p{N}_]+/u).includes(key.split(/[^\p{L}\p{N}_]/u)[0]) &&
        near.includes(key),
    )
    .sort((a, b) => distance(a) - distance(b));
  if (!column) return '';
  const { code, word } = column.profile.examples;
  const reason = (word ?? code) ? `, because it holds ${shown((word ?? code)!)}` : '';
  const remedy = word ? '' : ` To compute with it, declare its type, as in types="${declarable(column.name)} decimal".`;
  return ` The column "${column.name}" is text${reason}.${remedy}`;
}

function what({ report }: DatabaseError, known: Known): string {
  const { exception_message: said, exception_type, error_subtype, type, name = '' } = report;
  if (exception_type === 'Parser') return 'The query is not valid SQL.';
  const column =
    error_subtype === 'COLUMN_NOT_FOUND'
      ? name
      : /does not have a column named "(.*?)"|^Column "(.*?)" does not exist/.exec(said)?.slice(1).join('');
  if (column && known.names.length > 0) {
    const others = known.names.filter((other) => other.toLowerCase() !== column.toLowerCase());
    const place = others.length < known.names.length ? ' at this place in the query' : '';
    return `There is no column "${column}"${place}.${listed('columns', column, others)}`;
  }
  if (type === 'Table') {
    const hint = listed('tables', name, known.tables) || (/\nDid you mean .*/.exec(said)?.[0].replace('\n', ' ') ?? '');
    return `There is no table "${name}".${hint} A file is named in single quotes, as in from 'orders.csv'.`;
  }
  const unquoted = /^Cannot access file "(.*?)"/.exec(said)?.[1];
  if (unquoted) return `Name the file in single quotes, as in from '${unquoted}'.`;
  const [, callee, types] = /^No function matches .*? types '"?(.*?)"?\((.*)\)'/.exec(said) ?? [];
  if (callee)
    return `${callee} cannot take (${types.replaceAll('VARCHAR', 'text').replaceAll('_LITERAL', '').toLowerCase()}).`;
  const plain = said
    .split(/\n\s*(?:Candidate|LINE \d)|, or SET /)[0]
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  return plain
    .replace(/^./, (letter) => letter.toUpperCase())
    .replace(/[^.?]$/, (last) => (last === '!' ? '.' : `${last}.`));
}

/** DuckDB quotes a value that it cannot convert, and does not know that a parameter gave it. */
export function misfitParameter(error: DatabaseError, written: Bindings): StepwellError | undefined {
  const { exception_type: kind, exception_message: said } = error.report;
  if (kind !== 'Conversion') return undefined;
  const given = Object.entries(written).map(([name, { value }]) => [name, String(value).trim()]);
  const [name, text] = given.find(([, value]) => said.includes(`"${value}"`) || said.includes(`'${value}'`)) ?? [];
  const rest = said.replace(text, '');
  const isDate = /date|timestamp/i.test(rest);
  if (name === undefined || !(isDate || /DECIMAL|INT|DOUBLE/.test(rest))) return undefined;
  const remedy = isDate
    ? "a date beyond doubt. Write it as 2026-01-31, or set the step's dateFormat"
    : 'a number beyond doubt. Write it as 1200.50';
  return new StepwellError('bad-parameter', `The parameter "${name}" is "${text}", which is not ${remedy}.`, {
    cause: error,
  });
}

/** Says what is wrong with a query, and where if `at` is known. */
export function explainQueryError(
  error: DatabaseError,
  query: string,
  at: number | undefined,
  known: Known,
): StepwellError {
  if (error.code !== 'bad-query') return error;
  const aboutText = /VARCHAR|convert string/.test(error.message) && at !== undefined;
  const bracket = error.report.exception_type === 'Parser' && /\[[^\],]* [^\],]*\]/.test(query);
  const hint = aboutText ? whyText(query, at, known) : bracket ? ' A name with spaces goes in double quotes.' : '';
  return new StepwellError('bad-query', what(error, known) + hint + (at === undefined ? '' : where(query, at)), {
    cause: error,
  });
}
