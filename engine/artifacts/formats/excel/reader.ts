import { StepwellError } from '../../../errors.ts';
import { columnKey } from '../../../rows/columns.ts';
import { didYouMean } from '../../../suggestion.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileReader } from '../../files/file-reader.ts';
import { MAX_TITLE_LINES, namesFound } from '../../files/header.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Batch } from '../../files/input-format.ts';
import { escapeRegExp } from '../../files/paths.ts';
import { parseRange, type Range, WHOLE_SHEET } from './addresses.ts';
import type { ExcelReaderSettings } from './declarations.ts';
import type { SheetRow } from './sheet-rows.ts';
import { HEAD_ROWS, SheetTable } from './sheet-table.ts';
import { type SheetEntry, Workbook } from './workbook.ts';

function quoted(sheets: readonly SheetEntry[]): string {
  return sheets.map(({ name }) => `"${name}"`).join(', ');
}

function namedSheets({ sheets }: Workbook, wanted: string): SheetEntry[] {
  // No sheet can have a `*` in its name.
  const pattern = new RegExp(`^${columnKey(wanted).split(/\*+/).map(escapeRegExp).join('.*')}$`);
  const matching = sheets.filter(({ name }) => pattern.test(columnKey(name)));
  const one = sheets.find(({ name }) => name === wanted) ?? matching[0] ?? sheets[Number(wanted) - 1];
  const found = wanted.includes('*') ? matching.filter(({ hidden, part }) => part && !hidden) : one?.part ? [one] : [];
  if (found.length > 0) return found;
  const names = sheets.map(({ name }) => name);
  const hint = one && !one.part ? ' That one is a chart.' : didYouMean(wanted, names) || ` It has ${quoted(sheets)}.`;
  throw new StepwellError('missing-sheet', `The workbook has no sheet of cells called "${wanted}".${hint}`);
}

async function topOf(workbook: Workbook, sheet: SheetEntry, range: Range): Promise<SheetRow[]> {
  const top: SheetRow[] = [];
  for await (const { rows } of workbook.rows(sheet, range)) if (top.push(...rows) > MAX_TITLE_LINES) break;
  return top.slice(0, MAX_TITLE_LINES + 1);
}

/** The first sheet that has the most of the expected columns; with none expected, the first that looks like a table. */
async function likelySheet(
  workbook: Workbook,
  visible: SheetEntry[],
  range: Range,
  expected: readonly string[],
): Promise<SheetEntry> {
  let best = { sheet: visible[0], score: 0 };
  for (const sheet of visible.length > 1 ? visible : []) {
    const top = await topOf(workbook, sheet, range);
    const named = Math.max(0, ...top.map(({ texts }) => namesFound(texts, expected)));
    // Every row of a table is a point, up to two: a cover that holds only a title is passed by.
    const score = 3 * named + Math.min(top.length, 2);
    if (score > best.score) best = { sheet, score };
    if (score === 3 * expected.length + 2) break;
  }
  return best.sheet;
}

async function* batchesOf(
  file: InputFile,
  settings: ExcelReaderSettings,
  context: BuiltInContext,
): AsyncGenerator<Batch> {
  const workbook = await Workbook.open(file.path);
  try {
    const range = settings.range ? parseRange(settings.range)! : WHOLE_SHEET;
    const visible = workbook.sheets.filter(({ hidden, part }) => part && !hidden);
    if (!settings.sheet && visible.length === 0) {
      throw new StepwellError(
        'missing-sheet',
        `No visible sheet has cells. Set "sheet" to one of ${quoted(workbook.sheets)}.`,
      );
    }
    const chosen = settings.sheet
      ? namedSheets(workbook, settings.sheet)
      : [await likelySheet(workbook, visible, range, file.expectedColumns)];
    if (!settings.sheet && visible.length > 1) {
      context.note(
        `Of the sheets ${quoted(visible)} of ${file.path}, reading began with ${quoted(chosen)}. Set "sheet" to choose.`,
      );
    }
    const sheets = chosen.length === 1 && range.bottom === Infinity ? await workbook.partsOf(chosen[0].name) : chosen;
    const total = sheets.reduce((sum, { size }) => sum + size, 0);
    let before = 0;
    for (const sheet of sheets) {
      const label = sheets.length === 1 ? file.path : `${file.path} [${sheet.name}]`;
      const place = {
        name: sheet.name,
        top: range.top,
        left: range.left,
        header: settings.header ?? !settings.columns,
      };
      const head: SheetRow[] = [];
      let table: SheetTable | undefined;
      for await (const { rows, done } of workbook.rows(sheet, range)) {
        if (!table && head.push(...rows) < HEAD_ROWS && done < sheet.size) continue;
        const taken = table ? rows : head;
        table ??= new SheetTable(head.slice(0, HEAD_ROWS), range, label, file, settings);
        // An empty sheet says nothing of columns, which the next one may.
        if (!table.columns && taken.length === 0) continue;
        yield { entries: table.entriesOf(taken), columns: table.columns, sheet: place, done: (before + done) / total };
      }
      before += sheet.size;
    }
  } finally {
    workbook.close();
  }
}

export function createReader(settings: ExcelReaderSettings, context: BuiltInContext): FileReader {
  return new FileReader(settings, context, (file) => batchesOf(file, settings, context));
}
