import { OutputBuffer } from '../../files/output-buffer.ts';
import { copyAscii, Markup, specialBytes } from '../plain-cells.ts';
import { columnLetters } from './addresses.ts';
import { FIRST_TAG, STYLES } from './cell-styles.ts';

const TAB = 9;
const LINE_FEED = 10;
const SPACE = 32;
const NARROWEST = 8;
const WIDEST = 60;
/** Pieces end after a row, at a size that depends on the rows alone, so that deflate always sees the same pieces. */
const PIECE = 1 << 18;

export const MAIN_NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

/** Widens `widths` to fit the cells of a staged row, and gives where the next row starts. */
export function measureRow(rows: Buffer, start: number, widths: number[]): number {
  let at = start;
  for (let column = 0; rows[at] !== LINE_FEED; column++, at++) {
    let width = 0;
    if (rows[at] !== TAB) {
      const fixed = STYLES[rows[at] - FIRST_TAG].width;
      // A character of three bytes or more is mostly East Asian, and twice as wide.
      while (rows[++at] !== TAB) width += rows[at] < 0x80 ? 1 : rows[at] >= 0xe3 ? 2 : rows[at] >= 0xc0 ? 1 : 0;
      width = fixed ?? width;
    }
    if (!(widths[column] >= width)) widths[column] = width;
  }
  return at + 1;
}

/** `A1:C9`, or with `$` before each part. */
export function areaOf(columns: number, rows: number, lock = ''): string {
  return `${lock}A${lock}1:${lock}${columnLetters(Math.max(columns, 1) - 1)}${lock}${Math.max(rows, 1)}`;
}

const OPENINGS = STYLES.map(({ type }, index) => {
  const style = index === 0 ? '' : ` s="${index}"`;
  return new Markup(`"${style}${{ text: ' t="inlineStr"><is><t', boolean: ' t="b"><v', number: '><v' }[type]}`);
});
const CLOSINGS = STYLES.map(({ type }) => new Markup(type === 'text' ? '</t></is></c>' : '</v></c>'));
const NONE = specialBytes();
const KEEP_SPACE = new Markup(' xml:space="preserve"');
const ROW_START = new Markup('<row r="');
const ROW_OPENED = new Markup('">');
const ROW_END = new Markup('</row>');

/** Whether content starts or ends with a space or a character reference, which Excel would trim. */
function hasOuterSpace(rows: Buffer, start: number, end: number): boolean {
  return rows[start] === SPACE || rows[end - 1] === SPACE || rows[start] === 0x26 || rows[end - 1] === 0x3b;
}

/** Turns the staged rows of one sheet into its XML. */
export class SheetXml {
  private readonly out = new OutputBuffer();
  private row = 0;
  private readonly cellStarts: Markup[];
  private readonly widths: readonly number[];
  private readonly area: string;
  private readonly hasHeader: boolean;

  constructor(widths: readonly number[], rows: number, hasHeader: boolean) {
    this.widths = widths;
    this.hasHeader = hasHeader;
    this.area = areaOf(widths.length, rows);
    this.cellStarts = widths.map((_, column) => new Markup(`<c r="${columnLetters(column)}`));
  }

  head(selected: boolean): Buffer {
    const pane = this.hasHeader ? '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>' : '';
    const columns = this.widths.map((width, index) => {
      const shown = Math.min(Math.max(width + 2, NARROWEST), WIDEST);
      return `<col min="${index + 1}" max="${index + 1}" width="${shown}" customWidth="1"/>`;
    });
    return Buffer.from(
      `${XML_DECLARATION}<worksheet xmlns="${MAIN_NAMESPACE}"><dimension ref="${this.area}"/>` +
        `<sheetViews><sheetView${selected ? ' tabSelected="1"' : ''} workbookViewId="0">${pane}</sheetView></sheetViews>` +
        `<sheetFormatPr defaultRowHeight="15"/>${columns.length > 0 ? `<cols>${columns.join('')}</cols>` : ''}<sheetData>`,
    );
  }

  tail(): Buffer {
    return Buffer.from(
      `</sheetData>${this.hasHeader ? `<autoFilter ref="${this.area}"/>` : ''}` +
        `<ignoredErrors><ignoredError sqref="${this.area}" numberStoredAsText="1"/></ignoredErrors></worksheet>`,
    );
  }

  /** Adds the staged row at `start`, and gives where the next one starts. */
  add(rows: Buffer, start: number): number {
    const end = rows.indexOf(LINE_FEED, start);
    const { out } = this;
    const number = String(++this.row);
    ROW_START.put(out);
    copyAscii(number, NONE, out);
    ROW_OPENED.put(out);
    for (let at = start, column = 0; at < end; at++, column++) {
      if (rows[at] === TAB) continue;
      const style = rows[at++] - FIRST_TAG;
      this.cellStarts[column].put(out);
      copyAscii(number, NONE, out);
      OPENINGS[style].put(out);
      let stop = at;
      while (rows[stop] !== TAB) stop++;
      if (hasOuterSpace(rows, at, stop)) KEEP_SPACE.put(out);
      out.reserve(stop - at + 1);
      let { length } = out;
      const { bytes } = out;
      for (bytes[length++] = 0x3e; at < stop;) bytes[length++] = rows[at++];
      out.length = length;
      CLOSINGS[style].put(out);
    }
    ROW_END.put(out);
    return end + 1;
  }

  get full(): boolean {
    return this.out.length >= PIECE;
  }

  /** The XML of the rows added since the last call. */
  take(): Buffer {
    const taken = Buffer.copyBytesFrom(this.out.bytes, 0, this.out.length);
    this.out.length = 0;
    return taken;
  }
}
