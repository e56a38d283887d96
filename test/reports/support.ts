import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { XMLParser } from 'fast-xml-parser';
import yauzl from 'yauzl';

const parser = new XMLParser({
  ignoreAttributes: false,
  parseTagValue: false,
  trimValues: false,
  isArray: (name) => ['sheet', 'row', 'c'].includes(name),
});

/** Each sheet's rows as objects, read without any of Stepwell's code. A formula would come out as `{ formula }`. */
export async function sheetsOf(file) {
  const zip = await yauzl.openPromise(file);
  const parts = {};
  for await (const entry of zip.eachEntry()) {
    parts[entry.fileName] = parser.parse(await text(await zip.openReadStreamPromise(entry)));
  }
  const valueOf = ({ f, is, v }) => (f ? { formula: f } : is ? (is.t['#text'] ?? is.t) : Number(v));
  const cellsOf = ({ c = [] }) => new Map(c.map((cell) => [cell['@_r'].replace(/\d+/, ''), valueOf(cell)]));
  return Object.fromEntries(
    parts['xl/workbook.xml'].workbook.sheets.sheet.map((sheet, index) => {
      const [header, ...rows] = parts[`xl/worksheets/sheet${index + 1}.xml`].worksheet.sheetData.row.map(cellsOf);
      return [
        sheet['@_name'],
        rows.map((row) => Object.fromEntries([...header].map(([at, name]) => [name, row.get(at)]))),
      ];
    }),
  );
}

export const csvRows = (content) => parse(content, { bom: true, columns: true });

/** The rows of the first table after a heading of the HTML report, as text. */
export function htmlRows(html, heading) {
  const body = /<tbody>([^]*?)<\/tbody>/.exec(html.slice(html.indexOf(`<h2>${heading}`)))[1];
  const cellsOf = (row) => [...row.matchAll(/<td[^>]*>([^]*?)<\/td>/g)].map(([, cell]) => cell.replace(/<[^>]*>/g, ''));
  return body.trim().split('</tr>').slice(0, -1).map(cellsOf);
}
