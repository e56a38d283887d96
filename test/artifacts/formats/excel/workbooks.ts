import yauzl from 'yauzl';
import yazl from 'yazl';
import { Workbook } from '../../../../engine/artifacts/formats/excel/workbook.ts';

const RELATED = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** Zips parts in the order given. */
export async function zipOf(parts, options = {}) {
  const zip = new yazl.ZipFile();
  for (const [name, text] of Object.entries(parts)) zip.addBuffer(Buffer.from(text), name, options);
  zip.end();
  return Buffer.concat(await zip.outputStream.toArray());
}

export async function partOf(path, name) {
  const zip = await yauzl.openPromise(path, { autoClose: false });
  try {
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName === name)
        return Buffer.concat(await (await zip.openReadStreamPromise(entry)).toArray()).toString();
    }
  } finally {
    zip.close();
  }
}

/** A string is a text cell unless it is markup; null is no cell. */
function cellXml(value) {
  if (value === null) return '<c/>';
  if (typeof value === 'number') return `<c><v>${value}</v></c>`;
  return value.startsWith('<') ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
}

/**
 * A workbook written by hand. Each sheet is a list of rows, or the XML of its rows. Style `n` has the nth of `formats`,
 * an id or a pattern. The sheets are zipped ahead of the shared strings.
 */
export function workbookOf(sheets, { strings = [], formats = [], from1904 = false, hidden = [], zip = {} } = {}) {
  const names = Object.keys(sheets);
  const rowsXml = (rows) =>
    typeof rows === 'string' ? rows : rows.map((cells) => `<row>${cells.map(cellXml).join('')}</row>`).join('');
  const related = (targets) =>
    `<Relationships>${targets.map(([type, to], at) => `<Relationship Id="r${at}" Type="${RELATED}/${type}" Target="${to}"/>`).join('')}</Relationships>`;
  const entries = names.map(
    (name, at) => `<sheet name="${name}" r:id="r${at}"${hidden.includes(name) ? ' state="hidden"' : ''}/>`,
  );
  const patterns = formats.map((format, at) =>
    typeof format === 'string' ? `<numFmt numFmtId="${164 + at}" formatCode="${format}"/>` : '',
  );
  const styles = formats.map((format, at) => `<xf numFmtId="${typeof format === 'string' ? 164 + at : format}"/>`);
  return zipOf(
    {
      ...Object.fromEntries(
        names.map((name, at) => [
          `xl/s${at}.xml`,
          `<worksheet><sheetData>${rowsXml(sheets[name])}</sheetData></worksheet>`,
        ]),
      ),
      'xl/strings.xml': `<sst>${strings.map((text) => `<si>${text.startsWith('<') ? text : `<t>${text}</t>`}</si>`).join('')}</sst>`,
      'xl/styles.xml': `<styleSheet><numFmts>${patterns.join('')}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/>${styles.join('')}</cellXfs></styleSheet>`,
      'xl/workbook.xml': `<workbook><workbookPr date1904="${from1904}"/><sheets>${entries.join('')}</sheets></workbook>`,
      'xl/_rels/workbook.xml.rels': related([
        ...names.map((_, at) => ['worksheet', `s${at}.xml`]),
        ['sharedStrings', '/xl/strings.xml'],
        ['styles', 'styles.xml'],
      ]),
      '_rels/.rels': related([['officeDocument', 'xl/workbook.xml']]),
    },
    zip,
  );
}

/** The rows of each sheet, by its name. */
export async function sheetsOf(path) {
  const workbook = await Workbook.open(path);
  try {
    const sheets = {};
    for (const sheet of workbook.sheets) {
      sheets[sheet.name] = [];
      for await (const { rows } of workbook.rows(sheet)) sheets[sheet.name].push(...rows);
    }
    return sheets;
  } finally {
    workbook.close();
  }
}

export async function textsIn(path) {
  const sheets = Object.entries(await sheetsOf(path));
  return Object.fromEntries(sheets.map(([name, rows]) => [name, rows.map(({ texts }) => texts)]));
}
