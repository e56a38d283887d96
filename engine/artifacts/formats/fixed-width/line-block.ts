import type { ByteBlock } from '../../../rows/byte-row.ts';
import type { Columns } from '../../../rows/columns.ts';
import type { Origin } from '../../../rows/row.ts';
import type { TextWindow } from '../../files/text-batches.ts';
import { CellText } from '../csv/cell-text.ts';
import { contentEnd } from '../lines/split-lines.ts';

/** Bytes for the offsets, at first. */
const ROOM = 1 << 18;

/** The lines of one window, and where their cells are. */
export class LineBlock implements ByteBlock {
  readonly bytes: Buffer;
  readonly view: DataView;
  offsets: Int32Array;
  readonly delimiter = -1;
  readonly quote = -1;
  private readonly cells: CellText;
  private size = 0;

  constructor(
    private readonly window: TextWindow,
    private readonly file: string,
    private readonly ends: number[],
    readonly columns: Columns,
  ) {
    this.bytes = window.bytes;
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
    this.offsets = new Int32Array(window.borrow(ROOM));
    this.cells = new CellText(this.bytes, '');
  }

  /** Makes room for the cells of a line, and gives where they go. */
  add(line: number): number {
    const start = this.size;
    this.size += 1 + 2 * this.columns.names.length;
    if (this.size > this.offsets.length) {
      const { offsets } = this;
      this.offsets = new Int32Array(this.window.borrow(8 * this.size));
      this.offsets.set(offsets);
    }
    this.offsets[start] = 2 * line;
    return start + 1;
  }

  removeLast(): void {
    this.size -= 1 + 2 * this.columns.names.length;
  }

  text(at: number): string {
    return this.cells.at(this.offsets, at);
  }

  origin(index: number): Origin {
    const line = this.offsets[index - 1] >> 1;
    const start = this.ends[line - 1] ?? 0;
    const raw = this.bytes.toString('utf8', start, contentEnd(this.bytes, start, this.ends[line]));
    return { file: this.file, line: this.window.firstLine + line, raw };
  }
}
