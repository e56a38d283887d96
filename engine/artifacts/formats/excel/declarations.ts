import { declare, type SettingsOf } from '../../declaration.ts';
import { readerProperties, writerProperties } from '../../files/properties.ts';
import { parseRange, sheetNameProblem } from './addresses.ts';

const reading = {
  ...readerProperties,
  sheet: {
    type: 'text',
    description:
      "A sheet's name, its number from 1, or a pattern such as `2026-*` for several. By default the first visible " +
      'sheet that has the columns that the job uses.',
  },
  range: {
    type: 'text',
    check: (value: string) => (parseRange(value) ? undefined : 'Give a range such as B3:F200, B3:F or B:F.'),
    description: 'The cells to read, header included: `B3:F200`, or `B3:F` down to the last row. By default all.',
  },
  header: {
    type: 'boolean',
    description: 'Whether the sheet has a header. By default it has, unless `columns` is set.',
  },
  columns: {
    type: 'text',
    description:
      'Names for the columns, such as `id, name, amount`. With no header either they are `column1`, `column2`...',
  },
} as const;

const writing = {
  path: {
    ...writerProperties.path,
    check: (value: string) =>
      /\.(xls[mb]?|ods|csv)$/i.test(value)
        ? 'Excel would not open a workbook of that name. End it in .xlsx.'
        : undefined,
    description: 'The workbook to write. `out/{region}.xlsx` writes one for each value of the column `region`.',
  },
  sheet: { type: 'text', check: sheetNameProblem, description: "The sheet's name. By default the step's id." },
  header: { type: 'boolean', default: true, description: 'Whether the first row names the columns.' },
} as const;

export type ExcelReaderSettings = SettingsOf<typeof reading>;
export type ExcelWriterSettings = SettingsOf<typeof writing>;

export const excelReader = declare({
  name: 'excelReader',
  role: 'reader',
  description: 'Reads a sheet of an Excel workbook (xlsx). A title above the header is passed over.',
  properties: reading,
  create: async (settings, context) => (await import('./reader.ts')).createReader(settings, context),
});

export const excelWriter = declare({
  name: 'excelWriter',
  role: 'writer',
  description:
    'Writes a sheet of an Excel workbook (xlsx). Steps with the same `path` each fill a sheet of it. A workbook that ' +
    'holds other sheets is never replaced.',
  properties: writing,
  create: async (settings, context) => (await import('./writer.ts')).createWriter(settings, context),
});
