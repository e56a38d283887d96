import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { partName, safeSheetName, SHEET_ROWS } from './addresses.ts';
import { measureRow, SheetXml, XML_DECLARATION } from './sheet-xml.ts';
import { CELL_LENGTH, headerLine, textCell, typedCell, wholeRows } from './staged-cells.ts';
import { partsOf, type SheetLayout, sheetPath } from './workbook-parts.ts';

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

interface Sheet extends SheetLayout {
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
