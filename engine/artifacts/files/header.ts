import { StepwellError } from '../../errors.ts';
import { columnKey } from '../../rows/columns.ts';
import { readDate } from '../../rows/dates.ts';
import { numberReadings } from '../../rows/numbers.ts';

// Telling a table's header from what people put above it. Each line is given as its cells.

type Line = readonly string[];

/** The most lines that may stand above a header. */
export const MAX_TITLE_LINES = 100;
const MAX_WIDE_TITLES = 15;

function filled(line: Line): number {
  return line.filter((cell) => cell.trim() !== '').length;
}

export function isBlank(line: Line): boolean {
  return filled(line) === 0;
}

function isValue(cell: string): boolean {
  if (!/\d/.test(cell)) return false;
  const { '.': withPoint, ',': withComma } = numberReadings(cell);
  return Boolean(
    withPoint ?? withComma ?? readDate(cell, { dateOrder: 'dmy' }) ?? readDate(cell, { dateOrder: 'mdy' }),
  );
}

/** How many of the expected names are among a line's cells. */
export function namesFound(line: Line, expected: readonly string[]): number {
  if (expected.length === 0) return 0;
  const keys = new Set(line.map(columnKey));
  return expected.filter((name) => keys.has(columnKey(name))).length;
}

/** Whether the line has all the expected names, and is no lone title, so that no line below it need be looked at. */
export function isSurelyHeader(line: Line, expected: readonly string[]): boolean {
  return expected.length > 0 && namesFound(line, expected) === expected.length && filled(line) > 1;
}

function headerByNames(lines: readonly Line[], expected: readonly string[]): number {
  let header = -1;
  let best = 0;
  let widestAbove = 0;
  for (const [index, line] of lines.slice(0, MAX_TITLE_LINES + 1).entries()) {
    const found = namesFound(line, expected);
    const width = filled(line);
    // A row of data may hold a column's name by chance, but it is no wider than the header above it.
    const plausible =
      width > widestAbove || (found > 1 && found > best + 1) || (found > 1 && found === expected.length);
    const underLoneName = found === best && header >= 0 && filled(lines[header]) === 1 && width > widestAbove;
    if ((found > best && plausible) || underLoneName) [header, best] = [index, found];
    if (header === index && isSurelyHeader(line, expected)) break;
    widestAbove = Math.max(widestAbove, width);
  }
  return header;
}

/** The line that looks like a header under lines that look like titles; `sure` if more than its width says so. */
function headerByShape(lines: readonly Line[], first: number): { index: number; sure: boolean } | undefined {
  let widestAbove = filled(lines[first]);
  let longestAbove = lines[first].length;
  for (let index = first + 1; index < Math.min(lines.length, MAX_TITLE_LINES + 1); index++) {
    const line = lines[index];
    const width = filled(line);
    const setOff = isBlank(lines[index - 1]);
    if (
      width > widestAbove &&
      (filled(lines[first]) <= Math.max(1, width - 2) || setOff || line.length > longestAbove)
    ) {
      const rows = lines.slice(index + 1, index + 11).filter((row) => !isBlank(row));
      const fitting = rows.filter((row) => row.length === line.length || filled(row) > widestAbove);
      const heads = 2 * fitting.length > rows.length;
      // Columns may be named after years or dates, but then nothing shows that this is no row.
      if (heads && widestAbove === 1 && (width > 2 || setOff) && !isValue(line[0]) && line.some(isValue)) {
        return { index, sure: false };
      }
      if (heads && !line.some(isValue)) {
        const withValues = fitting.filter((row) => row.some(isValue)).length;
        // The first line may just as well be a header that leaves one column unnamed.
        const nearlyHeader = width > 2 && filled(lines[first]) === width - 1 && lines[first].length === line.length;
        return { index, sure: !nearlyHeader && (setOff || withValues >= Math.min(2, index - first)) };
      }
      if (width > 2) return undefined;
    }
    widestAbove = Math.max(widestAbove, width);
    longestAbove = Math.max(longestAbove, line.length);
  }
  return undefined;
}

/** A line of words after a blank one, over numbers or dates in a column that has only words in all lines above it. */
function headerUnderWideTitles(lines: readonly Line[], first: number): number | undefined {
  const above: Line[] = [];
  for (let index = first; index < Math.min(lines.length - 1, first + MAX_WIDE_TITLES); index++) {
    const line = lines[index];
    if (isBlank(line)) continue;
    const isSetOff = above.length > 0 && isBlank(lines[index - 1]) && !isBlank(lines[index + 1]);
    if (isSetOff && filled(line) > 1 && !line.some(isValue) && namesFound(line, above[0]) === 0) {
      const rows = lines.slice(index + 1, index + 11).filter((row) => !isBlank(row));
      const turnsToValues = (_: string, cell: number): boolean =>
        rows.every((row) => isValue(row[cell] ?? '')) && !above.some((title) => isValue(title[cell] ?? ''));
      if (line.some(turnsToValues)) return index;
    }
    above.push(line);
  }
  return undefined;
}

export interface HeaderChoice {
  /** Which of the lines is the header; -1 if all are blank. */
  index: number;
  /** A later line that could be the header just as well. */
  rival?: number;
}

/** Finds the header among a table's first lines: by the names that the job expects, else by the shape of the lines. */
export function chooseHeader(lines: readonly Line[], expected: readonly string[]): HeaderChoice {
  const first = lines.findIndex((line) => !isBlank(line));
  if (first < 0) return { index: -1 };
  const named = expected.length > 0 ? headerByNames(lines, expected) : -1;
  if (named >= 0) return { index: named };
  const shaped = headerByShape(lines, first);
  return shaped?.sure
    ? { index: shaped.index }
    : { index: first, rival: shaped?.index ?? headerUnderWideTitles(lines, first) };
}

/** For a choice that has a rival. `remedy` names the reader's properties that settle it. */
export function unclearHeader(file: string, line: number, rivalLine: number, remedy: string): StepwellError {
  const message = `This line may be the header, or a title above a header on line ${rivalLine}. ${remedy}`;
  return new StepwellError('unclear-header', message, { place: { file, line } });
}

/** A header's cells as distinct names: an empty one is `column3`, and a repeat of `amount` is `amount_2`. */
export function columnNames(cells: Line): string[] {
  const given = new Set(cells.map(columnKey));
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return cells.map((cell, index) => {
    const stem = cell.trim() || `column${index + 1}`;
    let name = stem;
    const isFree = (): boolean => !taken.has(columnKey(name)) && (name === cell.trim() || !given.has(columnKey(name)));
    while (!isFree()) {
      const count = (repeats.get(columnKey(stem)) ?? 1) + 1;
      repeats.set(columnKey(stem), count);
      name = `${stem}_${count}`;
    }
    taken.add(columnKey(name));
    return name;
  });
}
