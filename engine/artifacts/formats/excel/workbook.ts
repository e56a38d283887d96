import { posix } from 'node:path';
import { decodeCodes } from '../xml/codes.ts';
import { type Attributes, localName } from '../xml/parser.ts';
import { partName, type Range, SHEET_ROWS, WHOLE_SHEET } from './addresses.ts';
import { type NumberFormat, numberFormatOf } from './number-formats.ts';
import { PlainRows } from './plain-rows.ts';
import { SharedStrings } from './shared-strings.ts';
import { type SheetRow, SheetRows } from './sheet-rows.ts';
import { WorkbookZip } from './workbook-zip.ts';

export interface SheetEntry {
  name: string;
  hidden: boolean;
  /** Null for a sheet without cells, such as a chart. */
  part: string | null;
  /** Of its XML, unzipped. */
  size: number;
}

export interface RowBatch {
  rows: SheetRow[];
  /** How much of the sheet's `size` has been read. */
  done: number;
}

interface Relationship {
  id: string;
  /** The last word of its type, which is the same in strict and in transitional workbooks. */
  type: string;
  part: string;
}

/** An xlsx file, open for reading. */
export class Workbook {
  readonly sheets: SheetEntry[] = [];
  private readonly zip: WorkbookZip;
  private readonly strings = new SharedStrings();
  private related: Relationship[] = [];
  private from1904 = false;
  private formats: NumberFormat[] | undefined;

  private constructor(zip: WorkbookZip) {
    this.zip = zip;
  }

  /** Reads only the list of sheets. */
  static async open(path: string): Promise<Workbook> {
    const workbook = new Workbook(await WorkbookZip.open(path));
    try {
      await workbook.listSheets();
    } catch (error) {
      workbook.close();
      throw error;
    }
    return workbook;
  }

  /** The rows of a sheet that hold something in the range. */
  async *rows({ part }: SheetEntry, range: Range = WHOLE_SHEET): AsyncGenerator<RowBatch> {
    if (part === null) return;
    this.formats ??= await this.loadLookups();
    const { strings, formats, from1904 } = this;
    const sheet = new SheetRows({ file: this.zip.file, strings, formats, from1904 }, range);
    const plain = new PlainRows(sheet);
    for await (const done of this.zip.stream(part, sheet, { feed: plain.feed.bind(plain) }))
      yield { rows: sheet.take(), done };
  }

  /** The sheet of this name, if there is one, and those on which its table goes on. */
  async partsOf(name: string): Promise<SheetEntry[]> {
    const parts: SheetEntry[] = [];
    for (;;) {
      const wanted = partName(name, parts.length + 1).toLowerCase();
      const next = this.sheets.find((sheet) => sheet.name.toLowerCase() === wanted);
      // "Orders (2)" is also what Excel calls a copy of "Orders".
      if (!next || (parts.length > 0 && !(await this.isFull(parts.at(-1)!)))) return parts;
      parts.push(next);
    }
  }

  close(): void {
    this.strings.close();
    this.zip.close();
  }

  private async isFull({ part }: SheetEntry): Promise<boolean> {
    let area = '';
    const open = (name: string, { ref }: Attributes): void => {
      if (name === 'dimension') area = ref;
    };
    if (part) for await (const _ of this.zip.stream(part, { open })) break;
    return area.endsWith(String(SHEET_ROWS));
  }

  private async listSheets(): Promise<void> {
    const main = (await this.relationshipsOf('')).find(({ type }) => type === 'officeDocument')?.part;
    if (!main?.endsWith('.xml')) throw this.zip.otherKind();
    this.related = await this.relationshipsOf(main);
    const byId = new Map(this.related.map((relationship) => [relationship.id, relationship]));
    const open = (name: string, attributes: Attributes): void => {
      if (name === 'workbookPr') this.from1904 ||= /^(1|true)$/.test(attributes.date1904);
      if (name !== 'sheet') return;
      const id = Object.entries(attributes).find(([key]) => localName(key) === 'id')?.[1] ?? '';
      const part = byId.get(id)?.type === 'worksheet' ? byId.get(id)!.part : null;
      const hidden = /hidden/i.test(attributes.state ?? '');
      this.sheets.push({ name: decodeCodes(attributes.name ?? ''), hidden, part, size: this.zip.sizeOf(part ?? '') });
    };
    await this.zip.parse(main, { open });
    if (this.sheets.length === 0) throw this.zip.otherKind();
  }

  private async relationshipsOf(owner: string): Promise<Relationship[]> {
    const { dir, base } = posix.parse(owner);
    const list = posix.join(dir, '_rels', `${base}.rels`);
    const found: Relationship[] = [];
    const open = (name: string, { Id, Type = '', Target = '' }: Attributes): void => {
      if (name !== 'Relationship') return;
      const part = posix.resolve('/', dir, Target.replaceAll('\\', '/')).slice(1);
      found.push({ id: Id, type: posix.basename(Type), part });
    };
    if (this.zip.has(list)) await this.zip.parse(list, { open });
    return found;
  }

  /** Loads the shared strings, and gives each cell style's number format. */
  private async loadLookups(): Promise<NumberFormat[]> {
    const [strings, styles] = ['sharedStrings', 'styles'].map(
      (wanted) => this.related.find(({ type, part }) => type === wanted && this.zip.has(part))?.part,
    );
    if (strings) await this.strings.load(this.zip, strings);
    const patterns = new Map<number, string>();
    const ids: number[] = [];
    let list = '';
    const open = (name: string, { numFmtId, formatCode }: Attributes): void => {
      if (name === 'numFmts' || name === 'cellXfs') list = name;
      else if (name === 'numFmt' && list === 'numFmts') patterns.set(Number(numFmtId), formatCode);
      else if (name === 'xf' && list === 'cellXfs') ids.push(Number(numFmtId ?? 0));
    };
    const close = (name: string): void => {
      if (name === list) list = '';
    };
    if (styles) await this.zip.parse(styles, { open, close });
    const formats = new Map([...new Set(ids)].map((id) => [id, numberFormatOf(id, patterns.get(id))]));
    return ids.map((id) => formats.get(id)!);
  }
}
