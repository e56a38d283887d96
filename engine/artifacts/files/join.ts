import { Columns } from '../../rows/columns.ts';
import type { StagedFile } from '../built-in.ts';
import { Alignment } from './alignment.ts';
import type { OutputBuffer } from './output-buffer.ts';
import type { OutputEncoding } from './output-encoding.ts';
import type { Encoder, OutputFormat } from './output-format.ts';
import { type Piece, restoreColumns, sameNames, stretchesOf } from './piece.ts';
import { headOf, Staging } from './staging.ts';

/** Writes all that comes before the first row, and gives its length. */
export function startPiece(out: OutputBuffer, { header = '' }: Encoder, { mark }: OutputEncoding): number {
  out.append(mark);
  out.text(header);
  return mark.length + Buffer.byteLength(header);
}

/** The piece that has the header, and those that add rows to it. */
function partsOf(pieces: Piece[]): { first: Piece; columns: Columns; others: Piece[] } {
  const at = pieces.findIndex(({ columns }) => columns);
  const [first, ...rest] = pieces.slice(Math.max(0, at));
  const columns = first.columns ? restoreColumns(first.columns) : new Columns([]);
  return { first, columns, others: rest.filter(({ rows }) => rows > 0) };
}

/** Grows the first piece into the whole text. That saves copying it, and its own bytes stay valid for another try. */
export class Join {
  /** The first piece as it has grown ahead of the end, and the last that was copied onto it, as that was then. */
  private ahead: { whole: StagedFile; last: StagedFile } | undefined;

  constructor(private readonly format: OutputFormat) {}

  /** Copies what needs no change. The last piece may still be growing. */
  async anticipate(pieces: Piece[]): Promise<void> {
    const { first, columns, others } = partsOf(pieces);
    const misfit = others.findIndex((piece) => !this.fits(piece, columns));
    const fitting = misfit < 0 ? others : others.slice(0, misfit);
    const last = fitting.at(-1)?.file;
    if (!last || (last.path === this.ahead?.last.path && last.size === this.ahead.last.size)) return;
    this.ahead = { whole: await this.grow(first, columns, fitting), last };
  }

  async finish(
    pieces: Piece[],
    encoding: OutputEncoding,
  ): Promise<{ file: StagedFile; columns: Columns; rows: number }> {
    const { first, columns, others } = partsOf(pieces);
    const encoder = this.format.encoder(columns);
    const file = await this.grow(first, columns, others, (whole) => {
      if (!first.columns) startPiece(whole.buffer, encoder, encoding);
      whole.append(Buffer.from(encoder.footer ?? ''));
    });
    return { file, columns, rows: others.reduce((sum, { rows }) => sum + rows, first.rows) };
  }

  private fits(piece: Piece, columns: Columns): boolean {
    return !this.format.table || (!piece.widenings && sameNames(piece.columns, columns));
  }

  private async grow(
    first: Piece,
    columns: Columns,
    others: Piece[],
    end?: (whole: Staging) => void,
  ): Promise<StagedFile> {
    const { ahead } = this;
    this.ahead = undefined;
    // A piece that has met a further column since it was copied makes the join start again.
    const begun = others.findIndex((piece) => piece.file.path === ahead?.last.path && this.fits(piece, columns));
    const encoder = this.format.encoder(columns);
    const whole = new Staging(begun < 0 ? first.file : ahead!.whole);
    try {
      if (begun >= 0) await whole.appendFile(others[begun].file, ahead!.last);
      for (let index = begun + 1; index < others.length; index++) {
        const piece = others[index];
        if (first.rows > 0 || index > 0) whole.buffer.text(encoder.separator ?? '');
        if (this.fits(piece, columns)) await whole.appendFile(piece.file, await headOf(piece.file, piece.bodyStart));
        else await this.appendRealigned(piece, columns, whole);
      }
      end?.(whole);
      return await whole.seal();
    } finally {
      whole.close();
    }
  }

  private async appendRealigned(piece: Piece, columns: Columns, whole: Staging): Promise<void> {
    const { format } = this;
    const encoder = format.encoder(columns);
    const alignment = new Alignment(columns);
    // Reading goes on to the end of the file, where a writer may have left what it never committed.
    new Staging(piece.file).close();
    for (const stretch of stretchesOf(piece)) {
      let left = stretch.rows;
      for await (const rows of format.table!.readBack(
        piece.file.path,
        restoreColumns(stretch.columns),
        stretch.start,
      )) {
        for (const row of rows.slice(0, left)) encoder.write(alignment.align(row), whole.buffer);
        whole.mark();
        whole.flushIfFull();
        if ((left -= rows.length) <= 0) break;
      }
    }
  }
}
