import { setImmediate as breathe } from 'node:timers/promises';
import { type CellValue, tableOf, workbookBytes } from '../artifacts/formats/excel/write-workbook.ts';
import type { Report, RunReport } from './model.ts';
import { listTables, runRows, runsHeader, runTables, throughputTable } from './tables.ts';

async function* rejectRows(report: RunReport): AsyncGenerator<CellValue[]> {
  for await (const { step, file, line, reason, raw } of report.rejects()) yield [step, file, line, reason, raw];
}

/** Rows that come from memory would otherwise hold the host until the last. */
async function* paced(rows: Iterable<CellValue[]>): AsyncGenerator<CellValue[]> {
  let count = 0;
  for (const row of rows) {
    yield row;
    if (++count % 1000 === 0) await breathe();
  }
}

export function asWorkbook(report: Report): AsyncIterable<Buffer> {
  const short = report.kind === 'run' ? [...runTables(report), throughputTable(report)] : listTables(report);
  const long =
    report.kind === 'run'
      ? tableOf('Rejected rows', ['Step', 'File', 'Line', 'Reason', 'Row'], () => rejectRows(report))
      : tableOf('Runs', runsHeader(report), () => paced(runRows(report)));
  return workbookBytes([...short.map(({ name, header, rows }) => tableOf(name, header, () => rows)), long]);
}
