import { join } from 'node:path';
import { StepwellError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import type { Progress } from '../../runtime/executions.ts';
import { syncFile, syncFolder } from '../../storage/disk.ts';
import { checksumOf, type FileStamp, sameStamp, stampOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext, BuiltInReader, ReaderCheckpoint } from '../built-in.ts';
import type { QuerySettings } from './declarations.ts';
import type { QueryResult } from './query.ts';
import { ResultShape } from './result.ts';
import { readTransfer, type TransferCells } from './transfer.ts';

interface KeptResult extends Omit<QueryResult, 'inputs' | 'passedOver'> {
  stamp: FileStamp;
  checksum: number;
}

/** Where a batch starts in the result's file, and how many rows come before it. */
interface BatchStart {
  offset: number;
  row: number;
}

interface Position {
  result: KeptResult;
  batch: BatchStart;
  row: number;
}

const NAME = 'query result';

/** Runs the query once and keeps its rows in a file, so that a resume goes on in the very same order. */
export class SqlReader implements BuiltInReader {
  columns: Columns | null = null;
  private readonly path: string;
  private opened!: ReaderCheckpoint & { position: Position };
  private shape!: ResultShape;
  private batches: ReturnType<typeof readTransfer> | undefined;
  private records: TransferCells[] = [];
  private batch: BatchStart = { offset: 0, row: 0 };
  private nextBatch = this.batch;
  private row = 0;
  private markedBatch = this.batch;
  private markedRow = 0;

  constructor(
    private readonly settings: QuerySettings,
    private readonly context: BuiltInContext,
  ) {
    this.path = join(context.scratchFolder, 'query-result');
  }

  async open(checkpoint: ReaderCheckpoint | null): Promise<void> {
    const saved = checkpoint as SqlReader['opened'] | null;
    this.opened =
      saved && sameStamp(stampOf(this.path), saved.position.result.stamp) ? saved : await this.query(saved?.position);
    const { result, batch, row } = this.opened.position;
    this.shape = new ResultShape(result.columns, result.spelling);
    this.columns = this.shape.columns;
    this.batches = readTransfer(this.path, batch.offset);
    this.records = [];
    this.batch = this.nextBatch = batch;
    this.row = row;
    this.mark();
  }

  readItem(): Row | null | Promise<Row | null> {
    const cells = this.records[this.row - this.batch.row];
    if (cells) return this.shape.row(cells, NAME, ++this.row);
    return this.row === this.opened.position.result.rows ? null : this.advance();
  }

  mark(): void {
    this.markedBatch = this.batch;
    this.markedRow = this.row;
  }

  seal(): ReaderCheckpoint {
    return { ...this.opened, position: { ...this.opened.position, batch: this.markedBatch, row: this.markedRow } };
  }

  progress(): Progress {
    return { done: this.row, total: this.opened.position.result.rows };
  }

  async close(): Promise<void> {
    await this.batches?.return(undefined);
  }

  private async advance(): Promise<Row | null> {
    const { value, done } = await this.batches!.next();
    if (done)
      throw new StepwellError('file-error', "The query's result was cut short. Run the job again.", {
        place: { file: this.path },
      });
    this.batch = this.nextBatch;
    this.records = value.records;
    this.nextBatch = { offset: value.next, row: this.batch.row + value.records.length };
    return this.readItem();
  }

  /** `earlier` is a checkpoint whose result is gone. */
  private async query(earlier: Position | undefined): Promise<SqlReader['opened']> {
    const { runQuery } = await import('./query.ts');
    const { inputs, passedOver, ...found } = await runQuery(this.settings, this.context, this.path);
    syncFile(this.path);
    syncFolder(this.context.scratchFolder);
    const result = { ...found, stamp: stampOf(this.path)!, checksum: await checksumOf(this.path) };
    if (earlier && earlier.row > 0 && earlier.result.checksum !== result.checksum) {
      const message =
        'The query had to run again, as its result was gone or held a secret, and it now gives other rows or another order. Start a fresh run.';
      throw new StepwellError('cannot-resume', message);
    }
    return { inputs, passedOver, position: { batch: { offset: 0, row: 0 }, row: 0, ...earlier, result } };
  }
}
