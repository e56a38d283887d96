import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { partName, safeSheetName, SHEET_ROWS } from './addresses.ts';
import { stylesXml } from './cell-styles.ts';
import { escapeText } from './escapes.ts';
import { areaOf, MAIN_NAMESPACE, measureRow, SheetXml, XML_DECLARATION } from './sheet-xml.ts';
import { CELL_LENGTH, headerLine, textCell, typedCell, wholeRows } from './staged-cells.ts';

type Source<Item> = Iterable<Item> | AsyncIterable<Item>;

/** What fills one sheet, or several if it has more rows than a sheet holds. */
export interface Table {
  /** One that Excel allows, and that no other table has. */
  name: string;
  header: readonly string[] | null;
  /** Staged rows, in pieces of any size. It is called twice: to measure, and to write. */
  staged(): Source<Buffer>;
}

export type CellValue = string | number | boolean | Date | null | undefined;

/**
 * A table of plain values, for a report. A string stays text, cut short with "…" if a cell cannot hold it; a date is
 * shown in UTC. `rows` is called twice and must give the same rows.
 */
export function tableOf(name: string, header: Table['header'], rows: () => Source<readonly CellValue[]>): Table {
  async function* staged(): AsyncIterable<Buffer> {
    let text = '';
    for await (const row of rows()) {
      text += `${row.map(cellOf).join('')}\n`;
      if (text.length < 1 << 16) continue;
      yield Buffer.from(text);
      text = '';
    }
    yield Buffer.from(text);
  }
  return { name: safeSheetName(name), header, staged };
}

function cellOf(value: CellValue): string {
  if (value instanceof Date) return typedCell(value.toISOString().replace(/(\.000)?Z$/, ''), 'datetime');
  if (typeof value === 'number') return typedCell(String(value), 'number');
  if (typeof value === 'boolean') return typedCell(String(value), 'boolean');
  return textCell(value && value.length > CELL_LENGTH ? `${value.slice(0, CELL_LENGTH - 1)}…` : (value ?? ''));
}

interface Sheet {
  name: string;
  header: Buffer | null;
  /** Without the header. */
  rows: number;
  widths: number[];
  /** Shared by the sheets of one table: each goes on where the last one stopped. */
  source: { pieces: AsyncIterator<Buffer>; piece: Buffer; at: number };
}

/** Room for the filter's button, and for bold type. */
const HEADER_MARGIN = 3;

// No clock and no time zone reaches the file. Deflate is most of the work, so it runs at its fastest level.
const ENTRY = { mtime: new Date(1980, 0, 1), forceDosTimestamp: true, compressionLevel: 1 };

/** The bytes of an xlsx file, made in flat memory. The same tables always give the same bytes. */
export async function* workbookBytes(tables: readonly Table[], sheetRows = SHEET_ROWS): AsyncGenerator<Buffer> {
  const sheets: Sheet[] = [];
  for (const table of tables) sheets.push(...(await layOut(table, sheetRows)));
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): unknown => output.destroy(error);
  zip.on('error', fail);
  for (const [path, xml] of Object.entries(partsOf(sheets))) {
    zip.addBuffer(Buffer.from(XML_DECLARATION + xml), path, ENTRY);
  }
  sheets.forEach((sheet, index) => {
    zip.addReadStreamLazy(`xl/${sheetPath(index)}`, ENTRY, (give) => {
      give(null, Readable.from(sheetXml(sheet, index === 0), { objectMode: false }).on('error', fail));
    });
  });
  zip.end();
  try {
    yield* output;
  } finally {
    for (const { source } of sheets) await source.pieces.return?.();
  }
}

async function layOut(table: Table, sheetRows: number): Promise<Sheet[]> {
  const header = table.header?.length ? Buffer.from(headerLine(table.header)) : null;
  const headerWidths: number[] = [];
  if (header) measureRow(header, 0, headerWidths);
  const widths = headerWidths.map((width) => width + HEADER_MARGIN);
  let rows = 0;
  for await (const piece of wholeRows(table.staged())) {
    for (let at = 0; at < piece.length; rows++) at = measureRow(piece, at, widths);
  }
  const room = sheetRows - (header ? 1 : 0);
  const source = { pieces: wholeRows(table.staged()), piece: Buffer.alloc(0), at: 0 };
  return Array.from({ length: Math.max(Math.ceil(rows / room), 1) }, (_, index) => ({
    name: partName(table.name, index + 1),
    rows: Math.min(room, rows - index * room),
    header,
    widths,
    source,
  }));
}

async function* sheetXml({ header, rows, widths, source }: Sheet, selected: boolean): AsyncGenerator<Buffer> {
  const xml = new SheetXml(widths, rows + (header ? 1 : 0), header !== null);
  yield xml.head(selected);
  if (header) xml.add(header, 0);
  for (let row = 0; row < rows; row++) {
    if (source.at === source.piece.length) {
      const next = await source.pieces.next();
      if (next.done) throw new Error('A table gave fewer rows the second time that it was read.');
      source.piece = next.value;
      source.at = 0;
    }
    source.at = xml.add(source.piece, source.at);
    if (xml.full) yield xml.take();
  }
  yield Buffer.concat([xml.take(), xml.tail()]);
}

const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

function sheetPath(index: number): string {
  return `worksheets/sheet${index + 1}.xml`;
}

function relationshipsXml(targets: [type: string, path: string][]): string {
  const each = targets.map(
    ([type, path], index) => `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${PACKAGE}/relationships">${each.join('')}</Relationships>`;
}

function contentTypesXml(parts: [type: string, path: string][]): string {
  const each = parts.map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  return (
    `<Types xmlns="${PACKAGE}/content-types">` +
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    `<Default Extension="xml" ContentType="application/xml"/>${each.join('')}</Types>`
  );
}

function workbookXml(sheets: readonly Sheet[]): string {
  const each = sheets.map(
    ({ name }, index) => `<sheet name="${escapeText(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  const filters = sheets.flatMap(({ name, header, rows, widths }, index) => {
    const area = escapeText(`'${name.replaceAll("'", "''")}'!${areaOf(widths.length, rows + 1, '$')}`);
    return header
      ? `<definedName name="_xlnm._FilterDatabase" localSheetId="${index}" hidden="1">${area}</definedName>`
      : [];
  });
  return (
    `<workbook xmlns="${MAIN_NAMESPACE}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews>` +
    `<sheets>${each.join('')}</sheets>${filters.length > 0 ? `<definedNames>${filters.join('')}</definedNames>` : ''}</workbook>`
  );
}

/** Every part but the sheets. */
function partsOf(sheets: readonly Sheet[]): Record<string, string> {
  const related = sheets.map((_, index): [string, string] => ['worksheet', sheetPath(index)]);
  related.push(['styles', 'styles.xml']);
  return {
    '[Content_Types].xml': contentTypesXml([['sheet.main', 'workbook.xml'], ...related]),
    '_rels/.rels': relationshipsXml([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': workbookXml(sheets),
    'xl/_rels/workbook.xml.rels': relationshipsXml(related),
    'xl/styles.xml': `<styleSheet xmlns="${MAIN_NAMESPACE}">${stylesXml()}</styleSheet>`,
  };
}
