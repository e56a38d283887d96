import fs from 'node:fs';
import { StepwellError } from '../../../errors.ts';
import type { Columns } from '../../../rows/columns.ts';
import type { BuiltInContext, WriterCheckpoint } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import type { Staged } from '../../files/output-format.ts';
import { stagingPath } from '../../files/target.ts';
import { safeSheetName } from './addresses.ts';
import type { ExcelWriterSettings } from './declarations.ts';
import { keptCell, readStaged, stagingEncoder } from './staged-rows.ts';
import type { SheetEntry, Workbook } from './workbook.ts';
import { type Table, workbookBytes } from './write-workbook.ts';

// To a job, a sheet is like a file: its step replaces it on completing, and leaves the job's other sheets as they are.

interface JobSheet {
  name: string;
  header: boolean;
  own: boolean;
}

/** The sheets that the job writes to this path, in the order of their steps. */
function jobSheets(settings: ExcelWriterSettings, context: BuiltInContext): JobSheet[] {
  const sheets = new Map<string, JobSheet>();
  const add = (step: string, { sheet, header }: ExcelWriterSettings, own: boolean): void => {
    const name = sheet ?? safeSheetName(step);
    sheets.set(name.toLowerCase(), { name, header, own });
  };
  for (const declared of context.declaredFiles()) {
    if (declared.ref !== 'excelWriter' || declared.path !== settings.path) continue;
    add(declared.step, declared.settings as ExcelWriterSettings, false);
  }
  add(context.step.stepName, settings, true);
  return [...sheets.values()];
}

/** Opens the workbook that is to be replaced, if there is one, and fails if that would lose a sheet. */
async function openReplaced(path: string, sheets: JobSheet[]): Promise<Workbook | undefined> {
  if (!fs.existsSync(path)) return undefined;
  const refusal = (why: string, cause?: unknown): StepwellError => {
    const message = `${why} So it is not replaced: write to another file, or move this one away.`;
    return new StepwellError('foreign-workbook', message, { place: { file: path }, cause });
  };
  const { Workbook } = await import('./workbook.ts');
  const workbook = await Workbook.open(path).catch((error: unknown) => {
    if (!(error instanceof StepwellError) || error.code === 'file-error') throw error;
    if (error.code === 'not-a-workbook') return undefined;
    throw refusal(`${error.message.split('. ')[0]}, and may hold sheets that this job does not write.`, error);
  });
  if (!workbook) return undefined;
  try {
    const ours = (await Promise.all(sheets.map(({ name }) => workbook.partsOf(name)))).flat();
    const foreign = workbook.sheets.filter((sheet) => !ours.includes(sheet)).map(({ name }) => `"${name}"`);
    if (foreign.length === 0) return workbook;
    throw refusal(
      `This workbook holds ${foreign.length > 1 ? 'sheets' : 'a sheet'} that this job does not write: ${foreign.join(', ')}.`,
    );
  } catch (error) {
    workbook.close();
    throw error;
  }
}

/** Stages another step's sheet from its cells, which serves even if Excel has saved the workbook since. */
async function carry(
  workbook: Workbook,
  parts: SheetEntry[],
  { name, header }: JobSheet,
  path: string,
): Promise<Table> {
  let names: string[] | null = null;
  async function* lines(): AsyncGenerator<string> {
    for (const part of parts) {
      let last = header ? 1 : 0;
      for await (const { rows } of workbook.rows(part)) {
        let text = '';
        for (const { number, texts, kinds } of rows) {
          if (number <= last) names = texts;
          else
            text += `${'\n'.repeat(number - last - 1)}${texts.map((cell, at) => keptCell(cell, kinds[at])).join('')}\n`;
          last = number;
        }
        yield text;
      }
    }
  }
  await fs.promises.writeFile(path, lines(), { mode: 0o600 });
  return { name, header: names, staged: () => fs.createReadStream(path) };
}

async function build(staged: Staged, path: string, sheets: JobSheet[], context: BuiltInContext): Promise<void> {
  const replaced = await openReplaced(staged.target, sheets);
  const carried: string[] = [];
  try {
    const tables: Table[] = [];
    for (const sheet of sheets) {
      const parts = (await replaced?.partsOf(sheet.name)) ?? [];
      if (sheet.own) {
        const header = sheet.header ? staged.columns.names : null;
        tables.push({
          name: sheet.name,
          header,
          staged: () => fs.createReadStream(staged.path, { highWaterMark: 1 << 18 }),
        });
      } else if (parts.length > 0) {
        carried.push(stagingPath(staged.target, context, `sheet${carried.length}`));
        tables.push(await carry(replaced!, parts, sheet, carried.at(-1)!));
      }
    }
    await fs.promises.writeFile(path, workbookBytes(tables));
  } finally {
    replaced?.close();
    for (const file of carried) fs.rmSync(file, { force: true });
  }
}

class ExcelWriter extends FileWriter {
  private readonly path: string;
  private readonly sheets: JobSheet[];

  constructor(settings: ExcelWriterSettings, context: BuiltInContext) {
    const sheets = jobSheets(settings, context);
    super(settings, context, {
      encoder: stagingEncoder,
      table: { readBack: readStaged },
      build: (staged, path) => build(staged, path, sheets, context),
    });
    this.path = settings.path;
    this.sheets = sheets;
  }

  /** Says before the first row, and not only after the last, that the workbook cannot be replaced. */
  override async open(checkpoint: WriterCheckpoint | null, columns: Columns | null): Promise<void> {
    (await openReplaced(this.path, this.sheets))?.close();
    await super.open(checkpoint, columns);
  }
}

export function createWriter(settings: ExcelWriterSettings, context: BuiltInContext): FileWriter {
  return new ExcelWriter(settings, context);
}
