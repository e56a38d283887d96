import { explainFileError, StepwellError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import { isRow, type Row } from '../../rows/row.ts';
import { BEFORE_FIRST, type PassedOver, type Progress } from '../../runtime/executions.ts';
import { checksumOf, stampOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext, BuiltInReader, InputState, Preamble, ReaderCheckpoint } from '../built-in.ts';
import { DeclaredTypes } from './declared-types.ts';
import { requiredFiles } from './required-files.ts';
import { type ByteRange, InputFile } from './input-file.ts';
import type { Batch, Entry, InputFormat, TextPosition } from './input-format.ts';
import { Preambles } from './preamble.ts';
import type { ReaderSettings } from './properties.ts';
import { SpareBuffers } from './spare-buffers.ts';
import { withoutTrailer } from './trailer.ts';

/** What a mapper gives the reader of one partition. */
export interface ReaderShare {
  /** The `path` of the reader that it is meant for. */
  path: string;
  files: string[];
  /** The part of the one file to read, and what was settled from its head. */
  range?: ByteRange;
  settled?: unknown;
  /** The columns of the step's first file. */
  names?: readonly string[];
}

interface Position {
  /** The files that are not finished, the current one first. */
  files: string[];
  names: readonly string[];
  /** Present once a record of the current file has been read. */
  within?: { entries: number; at?: TextPosition; settled?: unknown };
}

interface Tally {
  /** Entries, and the records among them, of the current file. */
  entries: number;
  rows: number;
  passedOver: PassedOver;
}

/** A batch, with all that is needed to make a checkpoint at any of its entries after reading has moved on. */
interface Stretch {
  batch: Batch;
  /** Null before the first file and after the last. */
  file: InputFile | null;
  finished: number;
  /** The entry at which reading began, and the tally there. */
  first: number;
  tally: Tally;
  latest?: [index: number, tally: Tally];
  /** The part of the file that is done before and after the batch, for a format that has no positions. */
  done: [number, number];
}

const PREVIEW_SURVEY = 4 << 20;
const MOST_RECENT = 16;
/** A change is looked for after this many batches, and before the end of a file or a failure is believed. */
const CHECK_EVERY = 64;

/** Counts on from where it was last asked, since a durable step asks after every chunk. */
function tallyAt(stretch: Stretch, index: number): Tally {
  const { batch, first, latest } = stretch;
  const [from, tally] = latest && latest[0] <= index ? latest : [first, stretch.tally];
  const passedOver = { ...tally.passedOver };
  let rows = tally.rows + index - from;
  for (let at = from; at < index; at++) {
    const entry = batch.entries[at];
    if (typeof entry !== 'string') continue;
    passedOver[entry] = (passedOver[entry] ?? 0) + 1;
    rows--;
  }
  stretch.latest = [index, { entries: tally.entries + index - from, rows, passedOver }];
  return stretch.latest[1];
}

function idle(finished: number, passedOver: PassedOver): Stretch {
  return {
    batch: { entries: [] },
    file: null,
    finished,
    first: 0,
    tally: { entries: 0, rows: 0, passedOver },
    done: [0, 0],
  };
}

/** Reads the files of a `path` in any format, and can stop and resume at any record. */
export class FileReader implements BuiltInReader {
  columns: Columns | null = null;
  readonly settings: ReaderSettings;
  readonly format: InputFormat;
  files: string[] = [];
  private readonly context: BuiltInContext;
  private readonly types: DeclaredTypes | undefined;
  private readonly share: ReaderShare | undefined;
  private readonly preambles: Preambles;
  /** The bytes of input before each file, and after the last. */
  private starts = [0];
  private finished: InputState[] = [];
  private finishedRows = 0;
  private names: readonly string[] = [];
  private batches: AsyncGenerator<Batch> | undefined;
  private readonly spares: SpareBuffers;
  /** The latest batches, whose memory can be used again once a mark has passed them. */
  private readonly recent: Batch[] = [];
  private batchCount = 0;
  private furthest = 0;
  private failure: unknown;
  private stretch = idle(0, {});
  private entries: Entry[] = [];
  private index = 0;
  private markedStretch = this.stretch;
  private markedIndex = 0;

  constructor(settings: ReaderSettings, context: BuiltInContext, format: InputFormat) {
    this.settings = settings;
    this.context = context;
    this.format = format;
    this.spares = context.spares ?? new SpareBuffers();
    this.preambles = new Preambles(format, (path) => new InputFile(path, settings, this.names));
    this.types = settings.types ? new DeclaredTypes(settings.types) : undefined;
    const share = context.partition?.share as ReaderShare | undefined;
    this.share = share?.path === settings.path ? share : undefined;
  }

  /** The file that is being read. */
  get file(): InputFile | null {
    return this.stretch.file;
  }

  async open(checkpoint: ReaderCheckpoint | null): Promise<void> {
    const position = checkpoint?.position as Position | undefined;
    // Frozen, they cost a commit nothing however many there are.
    this.finished = (checkpoint?.inputs ?? []).map((input) => Object.freeze(input));
    const current = position?.within && this.finished.pop();
    const unfinished = position?.files ?? this.share?.files ?? (await requiredFiles(this.settings, this.context));
    this.files = [...this.finished.map(({ path }) => path), ...unfinished];
    this.finishedRows = this.finished.reduce((sum, { rows = 0 }) => sum + rows, 0);
    this.names = position?.names ?? this.share?.names ?? [];
    this.measure();
    this.failure = undefined;
    this.furthest = 0;
    this.enter(idle(this.finished.length, checkpoint?.passedOver ?? {}));
    await this.guarded(async () => {
      if (current) await this.resume(position.within!, current);
      while (!this.stretch.file && (await this.advance()));
    });
    this.columns = this.stretch.batch.columns ?? null;
    this.mark();
  }

  readItem(): Row | null | Promise<Row | null> {
    while (this.index < this.entries.length) {
      const entry = this.entries[this.index++];
      if (isRow(entry)) return entry;
      if (typeof entry !== 'string') throw entry;
    }
    return this.guarded(() => this.advance()).then((more) => (more ? this.readItem() : null));
  }

  mark(): void {
    this.markedStretch = this.stretch;
    this.markedIndex = this.index;
  }

  seal(): ReaderCheckpoint {
    const { file, batch, finished } = this.markedStretch;
    const { entries, rows, passedOver } = tallyAt(this.markedStretch, this.markedIndex);
    const position: Position = { files: this.files.slice(finished), names: this.names };
    const inputs = this.finished.slice(0, finished);
    if (file && entries > 0) {
      const at = batch.positionAfter?.(this.markedIndex);
      const editable = at && !at.unterminated && !file.range;
      const consumed = editable ? { bytes: at.offset, checksum: at.checksum, encoding: file.encoding } : undefined;
      position.within = { entries, at, settled: file.settled };
      inputs.push({ path: file.path, stamp: file.stamp, checksum: file.checksum, consumed, rows });
    }
    return { position, inputs, passedOver };
  }

  progress(): Progress {
    const { file, batch, finished, done } = this.stretch;
    const total = this.starts.at(-1)!;
    if (this.pastLastItem(tallyAt(this.stretch, this.index))) return { done: total, total };
    const size = file ? this.starts[finished + 1] - this.starts[finished] : 0;
    const offset = batch.positionAfter?.(this.index).offset;
    const within =
      offset === undefined
        ? size * (done[0] + ((done[1] - done[0]) * this.index) / Math.max(1, batch.entries.length))
        : offset * file!.density - (file!.range?.start ?? 0);
    // For packed or recoded text it is an estimate, which may waver.
    this.furthest = Math.max(this.furthest, this.starts[finished] + Math.min(size, Math.round(within)));
    return { done: this.furthest, total };
  }

  requireHeader(): void {
    this.file?.requireHeader();
  }

  preambleOf(file: string): Promise<Preamble | undefined> {
    return this.preambles.of(file);
  }

  async close(): Promise<void> {
    await this.batches?.return(undefined);
    this.batches = undefined;
    this.releasePassed();
  }

  private releasePassed(): void {
    const passed = this.recent.splice(0, this.recent.indexOf(this.markedStretch.batch));
    for (const batch of passed) batch.release?.();
  }

  private measure(): void {
    const range = this.share?.range;
    this.starts = [0];
    for (const [index, path] of this.files.entries()) {
      const size = range ? range.end - range.start : ((this.finished[index]?.stamp ?? stampOf(path))?.size ?? 0);
      this.starts.push(this.starts[index] + size);
    }
  }

  /** A failure is final: the format's generator has ended, which must never pass for the end of the file. */
  private async guarded<T>(action: () => Promise<T>): Promise<T> {
    if (this.failure) throw this.failure;
    try {
      return await action();
    } catch (thrown) {
      const error = explainFileError(thrown, this.files[this.finished.length]);
      if (error instanceof StepwellError) error.place.file ??= this.files[this.finished.length];
      throw (this.failure = error);
    }
  }

  private enter(stretch: Stretch): void {
    if (this.recent.push(stretch.batch) > MOST_RECENT) this.recent.shift();
    this.stretch = stretch;
    this.entries = stretch.batch.entries;
    this.index = stretch.first;
  }

  private nextFile(): InputFile {
    const needed = this.context.expectedColumns();
    const file = new InputFile(
      this.files[this.finished.length],
      this.settings,
      needed.length > 0 ? needed : this.names,
    );
    file.earlierColumns = this.names;
    file.spares = this.spares;
    file.written = this.context.spellingsOf?.(file.path, file.stamp.size);
    if (this.context.previewing) file.surveyLimit = PREVIEW_SURVEY;
    file.range = this.share?.range;
    file.settled = this.share?.settled;
    this.batches = withoutTrailer(file, this.format, this.settings.trailer);
    return file;
  }

  private async resume({ entries, at, settled }: NonNullable<Position['within']>, state: InputState): Promise<void> {
    const file = this.nextFile();
    if (at) Object.assign(file, { resumeAt: at, settled });
    const tally = { entries, rows: state.rows ?? 0, passedOver: this.stretch.tally.passedOver };
    await this.load(file, tally, at ? 0 : entries);
  }

  /** Moves on to the next batch, or past the end of a file. False when there is nowhere to go. */
  private async advance(): Promise<boolean> {
    const tally = tallyAt(this.stretch, this.index);
    if (this.finished.length === this.files.length) return false;
    if (this.pastLastItem(tally)) {
      this.file!.checkUnchanged();
      return false;
    }
    this.releasePassed();
    // Lets Stop, progress and checkpoints have their turn.
    await new Promise(setImmediate);
    await this.load(this.stretch.file ?? this.nextFile(), tally, 0);
    return true;
  }

  private async load(file: InputFile, tally: Tally, skip: number): Promise<void> {
    let before = this.stretch.done[1];
    for (;;) {
      const { value: batch, done } = await this.batches!.next().catch((error: unknown) => {
        // A file that is still being copied in looks damaged, and the change is the better explanation.
        file.checkUnchanged();
        throw error;
      });
      if (++this.batchCount % CHECK_EVERY === 0) file.checkUnchanged();
      if (done) return this.finish(file, tally);
      this.preambles.see(file, batch);
      if (!batch.positionAfter && !this.context.previewing) file.checksum ??= await checksumOf(file.path);
      const after = batch.done ?? (file.streamed * file.density) / file.stamp.size;
      if (skip <= batch.entries.length) {
        this.types?.convert(batch);
        this.keepItemsInRange(batch.entries, skip, this.itemsBefore(tally));
        if (this.names.length === 0) this.names = batch.columns?.names ?? [];
        return this.enter({
          batch,
          file,
          finished: this.finished.length,
          first: skip,
          tally,
          done: [before, after || 0],
        });
      }
      skip -= batch.entries.length;
      before = after;
      await new Promise(setImmediate);
    }
  }

  private async finish(file: InputFile, { rows, passedOver }: Tally): Promise<void> {
    if (!file.range) file.checksum ??= await checksumOf(file.path);
    file.checkUnchanged();
    this.finished.push(Object.freeze({ path: file.path, stamp: file.stamp, checksum: file.checksum, rows }));
    this.finishedRows += rows;
    this.enter(idle(this.finished.length, passedOver));
  }

  private itemsBefore({ rows, passedOver }: Tally): number {
    return this.finishedRows + rows + (passedOver[BEFORE_FIRST] ?? 0);
  }

  private pastLastItem(tally: Tally): boolean {
    return this.stretch.file !== null && this.itemsBefore(tally) >= (this.settings.lastItem ?? Infinity);
  }

  private keepItemsInRange(entries: Entry[], from: number, items: number): void {
    const { firstItem = 1, lastItem = Infinity } = this.settings;
    if (items + 1 >= firstItem && items + entries.length < lastItem) return;
    for (let at = from; at < entries.length; at++) {
      if (items >= lastItem) entries.length = at;
      else if (typeof entries[at] !== 'string' && ++items < firstItem) entries[at] = BEFORE_FIRST;
    }
  }
}
