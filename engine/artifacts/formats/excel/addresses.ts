export const SHEET_ROWS = 1_048_576;
export const SHEET_COLUMNS = 16_384;
const NAME_LENGTH = 31;

/** `A` for 0, `AA` for 26. */
export function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

/** The column of `AA7` or `AA`, from 0. */
export function columnIndex(address: string): number {
  let number = 0;
  for (let at = 0; at < address.length && address.charCodeAt(at) >= 65; at++) {
    number = number * 26 + (address.charCodeAt(at) & 31);
  }
  return number - 1;
}

/** Rows count from 1 and columns from 0; both ends are included. */
export interface Range {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export const WHOLE_SHEET: Range = { top: 1, bottom: Infinity, left: 0, right: SHEET_COLUMNS - 1 };

/** Reads `B3:F20`, `B3:F`, `B3`, `B:F` or `3:20`. An end that is left out is open. */
export function parseRange(text: string): Range | null {
  const match = /^([a-z]{0,3})(\d{0,7})(?::([a-z]{0,3})(\d{0,7}))?$/i.exec(text.replace(/[\s$]/g, ''));
  if (!match || !(match[1] || match[2])) return null;
  const range = {
    top: Number(match[2] || 1),
    bottom: Number(match[4] || Infinity),
    left: columnIndex(match[1] || 'A'),
    right: match[3] ? columnIndex(match[3]) : WHOLE_SHEET.right,
  };
  const ordered = range.top >= 1 && range.top <= range.bottom && range.left <= range.right;
  return ordered && range.right < SHEET_COLUMNS ? range : null;
}

/** What Excel has against a sheet's name, if anything. */
export function sheetNameProblem(name: string): string | undefined {
  if (name.length > NAME_LENGTH) return `A sheet's name has at most ${NAME_LENGTH} characters. Shorten "${name}".`;
  if (name === safeSheetName(name)) return undefined;
  return `Excel does not allow the sheet name "${name}". Leave out : \\ / ? * [ ] and outer apostrophes, and do not use "History".`;
}

/** The nearest name that Excel allows. */
export function safeSheetName(name: string): string {
  const safe = shortened(name, NAME_LENGTH).replace(/[:\\/?*[\]\p{Control}]|^'|'$/gu, '_');
  return /^(history)?$/i.test(safe) ? `${safe}_` : safe;
}

/** The name of the sheet on which a table goes on: `Orders` for part 1, `Orders (2)` for part 2. */
export function partName(name: string, part: number): string {
  if (part === 1) return name;
  const suffix = ` (${part})`;
  return shortened(name, NAME_LENGTH - suffix.length) + suffix;
}

function shortened(text: string, length: number): string {
  return text.slice(0, length).replace(/\p{Surrogate}$/u, '');
}
