import type { Spelling } from '../../rows/columns.ts';
import { dateReadings, readDate } from '../../rows/dates.ts';
import { numberReadings, readNumber } from '../../rows/numbers.ts';
import type { Row } from '../../rows/row.ts';
import type { FileColumn } from '../recipe.ts';
import type { SpellingQuestion } from '../views.ts';

// A column is left as it is unless its values are numbers or dates in a spelling that other programs would take for
// text. Codes, which only look like numbers, keep their text.

interface Value {
  text: string;
  spelling: Spelling;
  file: string;
}

interface Finding extends Pick<FileColumn, 'type' | 'holds'> {
  /** A value with two meanings. The type applies once the question is answered. */
  doubt?: Omit<SpellingQuestion, 'columns'>;
}

const CODE = /^(0\d|\+|\d+e\d|\d{16})/i;
const PLAIN_NUMBER = /^-?\d+(\.\d+)?$/;
const PLAIN_DATE = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?)?$/;
const DATE_LIKE = /\d\/\d+\/\d|\b\d{4}\b.*\d|\d.*\b\d{4}\b|\d[- ]\p{L}{3}|^\d\d\.\d\d\.\d\d$/u;

/** A few stray values, such as `n/a`, do not change what a column is. */
function mostly(values: Value[], test: (value: Value) => unknown): Value[] | undefined {
  const passing = values.filter(test);
  return passing.length > 0 && passing.length >= 0.8 * values.length ? passing : undefined;
}

/** Converting makes each stray value a bad row, which is right for a slip and wrong for a habit. */
const nearlyAll = (some: Value[], all: Value[]): boolean => some.length >= 0.98 * all.length;

function asDates(values: Value[]): Finding | undefined {
  const reading = ({ text, spelling }: Value): string | undefined =>
    readDate(text, spelling) ?? dateReadings(text).dmy ?? dateReadings(text).mdy;
  const dates = mostly(values, (value) => DATE_LIKE.test(value.text) && /\D.*\D/.test(value.text) && reading(value));
  if (!dates) return undefined;
  const type = dates.some((value) => reading(value)!.length > 10) ? 'datetime' : 'date';
  const open = dates.find(({ text, spelling }) => readDate(text, spelling) === undefined);
  if (open) {
    const { dmy = '', mdy = '' } = dateReadings(open.text);
    const answers = [
      { value: 'dmy', reading: dmy },
      { value: 'mdy', reading: mdy },
    ];
    return { type, holds: 'date', doubt: { setting: 'usualDateOrder', example: open.text, file: open.file, answers } };
  }
  // A time with an offset would be moved to UTC, which nobody has asked for.
  const left = dates.every(({ text }) => PLAIN_DATE.test(text)) || dates.some(({ text }) => /:.*[-+Z]/.test(text));
  return { type: left || !nearlyAll(dates, values) ? 'asIs' : type, holds: 'date' };
}

function asNumbers(values: Value[]): Finding | undefined {
  if (values.some(({ text }) => CODE.test(text))) return undefined;
  const numbers = mostly(values, ({ text }) => Object.values(numberReadings(text)).some(Boolean));
  if (!numbers) return undefined;
  const open = numbers.find(({ text, spelling }) => readNumber(text, spelling) === undefined);
  const { '.': withPoint, ',': withComma } = numberReadings(open?.text ?? '');
  if (open && withPoint && withComma) {
    const answers = [
      { value: '.', reading: withPoint },
      { value: ',', reading: withComma },
    ];
    return {
      type: 'decimal',
      holds: 'number',
      doubt: { setting: 'usualDecimalMark', example: open.text, file: open.file, answers },
    };
  }
  const dressed = numbers.filter(({ text, spelling }) => readNumber(text, spelling) !== text);
  // Converting would drop a currency or a percent sign, and digits set apart by spaces alone may be a telephone's.
  const bare = dressed.every(({ text }) => PLAIN_NUMBER.test(text) || /^[-(]?[\d\s']+[.,][\d.,]+[-)]?$/.test(text));
  const convert = dressed.length > 0 && bare && !open && nearlyAll(numbers, values);
  return { type: convert ? 'decimal' : 'asIs', holds: 'number' };
}

/** Excel would make numbers of those codes that have no leading zero. */
function asText(values: Value[]): Finding {
  const isPadded = values.some(({ text }) => /^0\d+$/.test(text));
  return { type: isPadded && values.some(({ text }) => /^[1-9]\d*$/.test(text)) ? 'text' : 'asIs', holds: 'text' };
}

function examine(name: string, rows: Row[]): Finding {
  const values = rows.flatMap((row): Value[] => {
    const index = row.columns.indexOf(name);
    const text = index < 0 ? '' : row.text(index).trim();
    if (text === '') return [];
    const spelling: Spelling = row.kind(index) === 'text' ? row.spelling(index) : { decimalMark: '.' };
    return [{ text, spelling, file: row.origin()!.file }];
  });
  return asDates(values) ?? asNumbers(values) ?? asText(values);
}

export function suggestColumns(
  names: readonly string[],
  rows: Row[],
): { columns: FileColumn[]; questions: SpellingQuestion[] } {
  const questions = new Map<string, SpellingQuestion>();
  const columns = names.map((name): FileColumn => {
    const { type, holds, doubt } = examine(name, rows);
    if (doubt && !questions.has(doubt.setting)) questions.set(doubt.setting, { ...doubt, columns: [] });
    if (doubt) questions.get(doubt.setting)!.columns.push({ source: name, type });
    return { kind: 'file', id: `file:${name}`, name, source: name, keep: true, type: doubt ? 'asIs' : type, holds };
  });
  return { columns, questions: [...questions.values()] };
}
