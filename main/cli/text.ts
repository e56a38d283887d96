import { figure } from '../../engine/wording.ts';

/** Users' data may hold escape sequences, which a terminal would obey. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (character) => (character === '\r' ? '' : '\uFFFD'));
}

/** Lines up cells in columns. A number is grouped and set to the right, and its heading with it. */
export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)));
  const columns = (rows[0] ?? []).map((_, index) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[index].length), 0),
    numeric: rows.some((row) => typeof row[index] === 'number'),
  }));
  const line = (row: string[]): string =>
    columns.map(({ width, numeric }, index) => row[index][numeric ? 'padStart' : 'padEnd'](width)).join('  ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}
