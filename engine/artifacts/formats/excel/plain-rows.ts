import type { XmlParser } from '../xml/parser.ts';
import { plainText, withoutEntities } from '../xml/plain-text.ts';
import type { SheetRows } from './sheet-rows.ts';

// Nearly every row of a sheet is spelled one way, with no comment or rich text. Matching those takes a
// fraction of the time that parsing them does. The parser gets all else, and the tests hold the two to one result.

const ROW_END = '</row>';
const SLASH = 0x2f;
/** Text that holds no end of a row is not kept waiting beyond this. */
const MAX_HELD = 1 << 18;

const TEXT = `(${plainText('')})`;
const ROW = /\s*<row(?: r="(\d+)")?(?: (?!r=)[\w:]+="[\w:. ]*")*>/y;
const CELL = new RegExp(
  String.raw`<c(?: r="([A-Z]+\d+)")?(?: s="(\d+)")?(?: t="(\w+)")?(?: ?/>|>` +
    String.raw`(<f(?: \w+="[\w:]*")*(?:/>|>[^<]*</f>))?` +
    String.raw`(?:<v>${TEXT}</v>|<is><t(?: xml:space="preserve")?>${TEXT}</t></is>)?</c>)`,
  'y',
);

/** Hands the plain rows of a sheet's XML straight to `sheet`, and the rest to its parser. */
export class PlainRows {
  private readonly sheet: SheetRows;
  private held = '';
  private betweenRows = false;

  constructor(sheet: SheetRows) {
    this.sheet = sheet;
  }

  feed(more: string, last: boolean, parser: XmlParser): void {
    const text = this.held + more;
    let at = 0;
    for (let end; ; at = end + ROW_END.length) {
      if (this.betweenRows && (end = this.takeRow(text, at)) >= 0) continue;
      if ((end = text.indexOf(ROW_END, at)) < 0) break;
      // What looks like the end of a row may stand in a comment.
      parser.write(text.slice(at, end));
      const { depth } = parser;
      parser.write(ROW_END);
      this.betweenRows = parser.depth < depth && this.sheet.inData;
    }
    this.held = text.slice(at);
    if (!last && this.held.length < MAX_HELD) return;
    parser.write(this.held);
    this.held = '';
    this.betweenRows = false;
  }

  /** Gives where the row's closing tag is, or -1 if no plain row starts here. */
  private takeRow(text: string, start: number): number {
    ROW.lastIndex = start;
    const row = ROW.exec(text);
    if (!row) return -1;
    const cells: RegExpExecArray[] = [];
    for (CELL.lastIndex = ROW.lastIndex; text.charCodeAt(CELL.lastIndex + 1) !== SLASH;) {
      const cell = CELL.exec(text);
      if (!cell) return -1;
      cells.push(cell);
    }
    const end = CELL.lastIndex;
    if (!text.startsWith(ROW_END, end)) return -1;
    this.sheet.startRow(row[1]);
    for (const cell of cells)
      this.sheet.addCell(cell[1], cell[2], cell[3], withoutEntities(cell[5] ?? cell[6] ?? ''), cell[4] !== undefined);
    this.sheet.endRow();
    return end;
  }
}
