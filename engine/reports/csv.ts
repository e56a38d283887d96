import { stringify } from 'csv-stringify/sync';
import type { CellValue } from '../artifacts/formats/excel/write-workbook.ts';
import type { Report, RunReport } from './model.ts';
import { runRows, runsHeader, runTables } from './tables.ts';

/** Several tables in one rectangle: a line for each cell, named by its table, its row's first cell and its column. */
function* facts(report: RunReport): Generator<CellValue[]> {
  for (const { name, header, rows } of runTables(report)) {
    for (const [index, [subject, ...cells]] of rows.entries()) {
      for (const [column, cell] of cells.entries()) yield [name, index + 1, subject, header[column + 1], cell];
    }
  }
}

/** A line as Excel expects it, in which no cell can be taken for a formula. */
function csvLine(cells: readonly CellValue[]): string {
  return stringify([cells], {
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n]/,
    cast: { boolean: String, date: (date) => date.toISOString().slice(0, 19).replace('T', ' ') },
  });
}

export function* asCsv(report: Report): Generator<string> {
  yield `\uFEFF${csvLine(report.kind === 'run' ? ['Section', 'Row', 'Subject', 'Field', 'Value'] : runsHeader(report))}`;
  for (const row of report.kind === 'run' ? facts(report) : runRows(report)) yield csvLine(row);
}
