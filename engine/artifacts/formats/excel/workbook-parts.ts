import { stylesXml } from './cell-styles.ts';
import { escapeText } from './escapes.ts';
import { areaOf, MAIN_NAMESPACE } from './sheet-xml.ts';

export interface SheetLayout {
  name: string;
  header: Buffer | null;
  /** Without the header. */
  rows: number;
  widths: number[];
}

const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export function sheetPath(index: number): string {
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

function workbookXml(sheets: readonly SheetLayout[]): string {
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
export function partsOf(sheets: readonly SheetLayout[]): Record<string, string> {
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
