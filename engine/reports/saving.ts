import fs from 'node:fs';
import { extname } from 'node:path';
import { Refusal } from '../errors.ts';
import { targetName } from '../operator/targets.ts';
import { publishFile } from '../storage/publish-file.ts';
import type { Report } from './model.ts';

export type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
export type ReportFormat = keyof typeof RENDERINGS;

const BLOCK = 1 << 16;

const RENDERINGS = {
  html: async (report) => [(await import('./html/document.ts')).asHtml(report)],
  xlsx: async (report) => (await import('./workbook.ts')).asWorkbook(report),
  csv: async (report) => (await import('./csv.ts')).asCsv(report),
  json: async (report) => (await import('./json.ts')).asJson(report),
} satisfies Record<string, (report: Report) => Promise<Pieces>>;

export function formatOf(file: string): ReportFormat {
  const extension = extname(file).slice(1).toLowerCase().replace(/^htm$/, 'html');
  if (Object.hasOwn(RENDERINGS, extension)) return extension as ReportFormat;
  throw new Refusal('bad-extension', "A report's format goes by its name. End it in .html, .xlsx, .csv or .json.", {
    place: { file },
  });
}

/** Joins short texts, so that a million lines are not a million writes. */
export async function* inBlocks(pieces: Pieces): AsyncGenerator<string | Uint8Array> {
  let text = '';
  for await (const piece of pieces) {
    if (typeof piece === 'string') text += piece;
    if (typeof piece === 'string' && text.length < BLOCK) continue;
    if (text !== '') yield text;
    if (typeof piece !== 'string') yield piece;
    text = '';
  }
  if (text !== '') yield text;
}

/** `--out orders.csv` is an easy slip, and would replace the very data that is reported on. */
export function assertNotAmong(file: string, used: readonly { path: string }[]): void {
  if (!used.some(({ path }) => targetName(path) === targetName(file))) return;
  throw new Refusal('bad-target', 'The run read or wrote this file. Choose another name.', { place: { file } });
}

export async function saveReport(report: Report, file: string): Promise<void> {
  if (report.kind === 'run') assertNotAmong(file, report.files);
  const pieces = await RENDERINGS[formatOf(file)](report);
  await publishFile(file, (draft) => fs.promises.writeFile(draft, inBlocks(pieces)));
}
