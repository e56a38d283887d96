import { DataError, StepwellError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import { rowOf } from '../../rows/items.ts';
import { sourceOf } from '../../rows/lineage.ts';
import { isRow, type Row } from '../../rows/row.ts';
import type { BuiltInContext, BuiltInWriter, Publication, WriterCheckpoint } from '../built-in.ts';
import { Alignment, placeOf } from './alignment.ts';
import type { OutputBuffer } from './output-buffer.ts';
import { type OutputEncoding, outputEncoding } from './output-encoding.ts';
import type { Encoder, OutputFormat } from './output-format.ts';
import { assembleOutput } from './assembly.ts';
import { Join, startPiece } from './join.ts';
import { pieceOf, type PiecePosition, restoreColumns, sameNames, storeColumns, type Stretch } from './piece.ts';
import type { WriterSettings } from './properties.ts';
import { Split } from './split.ts';
import { assembleSplit } from './split-assembly.ts';
import { Staging } from './staging.ts';
import { prepareTarget, stagingMode, stagingPath } from './target.ts';
import { SpellingNotes } from './written-spellings.ts';

/** All that follows from the columns of the output. */
interface Layout {
  /** Those of the header. */
  columns: Columns;
  bodyStart: number;
  widenings: readonly Stretch[] | undefined;
  encoder: Encoder;
  alignment: Alignment | undefined;
}

/** Writes rows in any format to a staging file, and makes the outputs from it at the end. */
export class FileWriter implements BuiltInWriter {
  private readonly settings: WriterSettings;
  private readonly context: BuiltInContext;
  private readonly format: OutputFormat;
  private readonly split: Split | undefined;
  private readonly join: Join;
  /** A later partition's first rows may lack columns that the output has. */
  private readonly mayWiden: boolean;
  private encoding!: OutputEncoding;
  private staging: Staging | undefined;
  private sealing: Promise<unknown> | undefined;
  private layout: Layout | undefined;
  /** Only in a job that has another step, which could read the output. */
  private spellings: SpellingNotes | undefined;
  private hasNotedPlainObject = false;
  protected rows = 0;
  private markedLayout: Layout | undefined;
  private markedRows = 0;

  constructor(settings: WriterSettings, context: BuiltInContext, format: OutputFormat) {
    this.settings = settings;
    this.context = context;
    this.format = format;
    this.split = Split.of(settings.path);
    this.join = new Join(format);
    this.mayWiden = (context.partition?.index ?? 0) > 0;
  }

  async open(checkpoint: WriterCheckpoint | null, columns: Columns | null): Promise<void> {
    this.encoding = await outputEncoding(this.settings);
    const target = this.split?.prepare(columns) ?? prepareTarget(this.settings.path);
    const saved = checkpoint && pieceOf(checkpoint);
    // Until a row is written, the input's header may still be corrected.
    const piece = saved?.rows === 0 && columns && !sameNames(saved.columns, columns) ? null : saved;
    const file = piece?.file ?? { path: stagingPath(target.path, this.context), size: 0, checksum: 0 };
    this.staging = new Staging(file, stagingMode(target));
    this.rows = piece?.rows ?? 0;
    this.spellings = this.context.spellingsOf && new SpellingNotes(piece?.spellings);
    this.layout = piece?.columns
      ? this.layOut(restoreColumns(piece.columns), piece.bodyStart, piece.widenings)
      : undefined;
    if (columns && !this.layout) this.begin(columns);
    this.mark();
  }

  writeItems(items: readonly unknown[]): void {
    const staging = this.staging!;
    staging.flushIfFull();
    const { buffer } = staging;
    const { layout, rows } = this;
    const { length } = buffer;
    try {
      for (let index = 0; index < items.length; index++) {
        const item = items[index];
        if (isRow(item)) this.write(item, buffer);
        else if (!this.writeObject(item, buffer)) this.write(rowOf(item), buffer);
      }
    } catch (error) {
      if (error instanceof DataError) Object.assign(error, { itemIndex: this.rows - rows });
      buffer.length = length;
      this.layout = layout;
      this.rows = rows;
      throw error;
    }
  }

  mark(): void {
    this.staging!.mark();
    this.markedLayout = this.layout;
    this.markedRows = this.rows;
  }

  rewind(): void {
    this.staging!.rewind();
    this.layout = this.markedLayout;
    this.rows = this.markedRows;
  }

  async seal(): Promise<WriterCheckpoint> {
    const layout = this.markedLayout;
    const position: PiecePosition = {
      columns: layout ? storeColumns(layout.columns) : null,
      bodyStart: layout?.bodyStart ?? 0,
      rows: this.markedRows,
      ...(this.spellings && { spellings: this.spellings.list() }),
      ...(layout?.widenings && { widenings: layout.widenings }),
    };
    return { position, staged: [await (this.sealing = this.staging!.seal())] };
  }

  async close(): Promise<void> {
    const { staging } = this;
    this.staging = undefined;
    // Whoever asked for the seal hears of its failure.
    await this.sealing?.catch(() => {});
    staging?.close();
  }

  async anticipate(checkpoints: WriterCheckpoint[]): Promise<void> {
    if (!this.split) await this.join.anticipate(checkpoints.map(pieceOf));
  }

  async assemble(checkpoints: WriterCheckpoint[]): Promise<Publication[]> {
    const { format, context } = this;
    const recipe = { format, context, encoding: await outputEncoding(this.settings) };
    const { path } = this.settings;
    const pieces = checkpoints.map(pieceOf);
    const outputs = this.split
      ? await assembleSplit(path, pieces, recipe)
      : [await assembleOutput(path, pieces, recipe, this.join)];
    if (!context.spellingsOf) return outputs;
    const spellings = new SpellingNotes(...pieces.map((piece) => piece.spellings)).list();
    return outputs.map((output, at) => ({
      ...output,
      ...(at === 0 ? { spellings } : { spelledLike: outputs[0].target }),
    }));
  }

  private write(row: Row, out: OutputBuffer): void {
    const layout = this.layout ?? this.begin(row.columns);
    const wider = this.mayWiden ? layout.alignment?.widenedFor(row.columns) : undefined;
    const { encoder, alignment } = wider ? this.widen(layout, wider, row) : layout;
    const frame = this.split ? this.split.openFrame(row, out) : -1;
    if (frame < 0 && encoder.separator && this.rows > 0) out.text(encoder.separator);
    const start = out.length;
    encoder.write(alignment ? alignment.align(row) : row, out);
    this.encoding.check?.(out.bytes.subarray(start, out.length));
    if (frame >= 0) this.split!.closeFrame(frame, out);
    this.spellings?.see(row);
    this.rows++;
  }

  private writeObject(item: unknown, out: OutputBuffer): boolean {
    const encoder = this.layout?.encoder;
    if (!encoder?.writeObject || encoder.separator || this.split || this.encoding.check) return false;
    if (!item || Object.getPrototypeOf(item) !== Object.prototype) return false;
    if (this.spellings && this.mustBeNoted(item)) return false;
    const { length } = out;
    const written = encoder.writeObject(item as Record<string, unknown>, out);
    if (written) this.rows++;
    else out.length = length;
    return written;
  }

  /** Objects that remember no row are all spelled alike. */
  private mustBeNoted(item: unknown): boolean {
    if (sourceOf(item)) return true;
    const isFirst = !this.hasNotedPlainObject;
    this.hasNotedPlainObject = true;
    return isFirst;
  }

  private layOut(columns: Columns, bodyStart: number, widenings?: readonly Stretch[]): Layout {
    const current = widenings ? restoreColumns(widenings.at(-1)!.columns) : columns;
    const alignment = this.format.table && new Alignment(current);
    return { columns, bodyStart, widenings, encoder: this.format.encoder(current), alignment };
  }

  private widen({ columns, bodyStart, widenings = [] }: Layout, wider: Columns, row: Row): Layout {
    const stretch = { columns: storeColumns(wider), start: this.staging!.position, firstRow: this.rows };
    return (this.layout = this.layOut(columns, bodyStart, [...widenings, { ...stretch, place: placeOf(row) }]));
  }

  private begin(columns: Columns): Layout {
    const layout = this.layOut(columns, 0);
    try {
      this.encoding.check?.(Buffer.from(layout.encoder.header ?? ''));
    } catch (error) {
      // No row is to blame for the header, so none can be skipped for it.
      throw new StepwellError('bad-header', (error as Error).message, { place: { file: this.settings.path } });
    }
    if (!this.split) layout.bodyStart = startPiece(this.staging!.buffer, layout.encoder, this.encoding);
    return (this.layout = layout);
  }
}
