import type { ArtifactRef, Properties } from '../definition/model.ts';
import type { Row } from '../rows/row.ts';
import type { InnerOutcome, PassedOver, Progress } from '../runtime/executions.ts';
import type { FileStamp } from '../storage/fingerprint.ts';
import type { SpareBuffers } from './files/spare-buffers.ts';
import type { WrittenSpellings } from './files/written-spellings.ts';
import type { ArtifactContext, Awaitable, PartitionPlan } from './interfaces.ts';
import type { Settings } from './settings.ts';

// The contract between the runtime and the built-ins. Everything stored or passed between threads is plain JSON.

/** A path that one of the job's built-ins declares. An input may be a glob, and an output may hold `{column}`. */
export interface DeclaredFile {
  step: string;
  ref: string;
  direction: 'input' | 'output';
  path: string;
  settings: Settings;
}

export interface BuiltInContext extends ArtifactContext {
  readonly workingFolder: string;
  /** When the instance began, by `wallClock`: `now()` on every attempt. */
  readonly clock: number;
  /** For staging files' names. Unique to the workspace, instance and step, and equal on every attempt. */
  readonly stagingTag: string;
  /** A private folder for this step or partition, kept until the instance ends. `makeFolder` it before use. */
  readonly scratchFolder: string;
  /** `share` is what a built-in mapper gave this partition, else undefined. */
  readonly partition: { index: number; share: unknown } | null;
  /** Only the first rows are wanted, and no checkpoint: a reader need not go through the whole file first. */
  readonly previewing?: true;
  /** Memory that readers share, so that rows that one has let go of may be overwritten by another. */
  readonly spares?: SpareBuffers;
  /** The step's reader, for a mapper. */
  readonly stepReader: ArtifactRef | null;
  /**
   * The column names that the step's processor needs, known before its reader opens. They tell the header from a
   * title above it. Empty when nothing is known.
   */
  expectedColumns(): readonly string[];
  declaredFiles(): readonly DeclaredFile[];
  /** Names the outputs of the job's earlier runs, which a pattern leaves out. */
  readonly outputLedger?: string;
  /** The outputs that this instance has published. Absent in a dry run or a preview, which publish none. */
  readonly publishedFiles?: () => string[];
  /** How a file that an earlier step published is spelled. Absent where the job has no other step. */
  readonly spellingsOf?: (path: string, size: number) => WrittenSpellings | undefined;
  /**
   * Builds another built-in with this context. The caller opens and closes it. The reader of another file than the
   * step's, such as a lookup file, is given `expectedColumns` of its own.
   */
  create<BuiltIn>(ref: string, properties: Properties, expectedColumns?: readonly string[]): Promise<BuiltIn>;
  /** Runs another job of a Spring file to its end, as an execution of its own. */
  runJob(name: string, parameters: Properties): Promise<InnerOutcome>;
  /** Adds a sentence to the run's report. */
  note(text: string): void;
  /** Records a file read other than by the step's reader, so that a resume notices a change to it. */
  recordInput(input: InputState): void;
  /**
   * For a batchlet: hands over complete, synced files, which the step publishes when `process` has returned.
   * Readers' and writers' files need no such call.
   */
  recordOutput(output: Publication): void;
  /** For a batchlet: sets the step's row account, such as the rows that a query read and wrote. */
  recordRows(rows: { in: number; written: number }): void;
}

/** An input as a checkpoint knew it. */
export interface InputState {
  path: string;
  stamp: FileStamp;
  /** CRC-32 of the whole file, once it has been read to its end. */
  checksum?: number;
  /**
   * Present while a file is partly read and may still be edited past this point. `inputChange` compares it;
   * the runtime only stores it.
   */
  consumed?: { bytes: number; checksum: number; encoding?: string };
  rows?: number;
  /** The pattern that matched it, where no property declares that, as in a query. */
  pattern?: string;
}

export interface ReaderCheckpoint {
  position: unknown;
  /** Every file read so far, wholly or partly, but none that is still to come. */
  inputs: InputState[];
  passedOver: PassedOver;
}

/** Where a table stands in a workbook: its first row from 1, and its first column from 0. */
export interface SheetPlace {
  name: string;
  top: number;
  left: number;
  header: boolean;
}

/** What an input holds before its first record. */
export type Preamble = { names: readonly string[] } & (
  | { text: string; encoding: string; lineBreak: string }
  | { sheet: SheetPlace }
);

/**
 * Built-in readers and writers are rewindable. `mark` is a commit in memory: it runs for every chunk, so it should
 * allocate nothing. `seal` runs a few times a second and turns the last mark, even if work has gone on past it, into a
 * checkpoint that `open` accepts, in a new process or after `close`. `open` itself sets the first mark.
 */
export interface BuiltInReader {
  /** The host has already checked, with `inputChange`, that what the checkpoint consumed is unchanged. */
  open(checkpoint: ReaderCheckpoint | null): Promise<void>;
  /** After a `DataError`, which carries its place and raw text, the next call gives the next record. */
  readItem(): Awaitable<Row | null>;
  /** The columns of the first input, once open; null where only rows can tell. */
  readonly columns: Row['columns'] | null;
  /** Lets go of the rows read so far: reading on may overwrite them. */
  mark(): void;
  seal(): ReaderCheckpoint;
  progress(): Progress | null;
  /** Once open, fails if the input should have a header and is empty, as after an export that went wrong. */
  requireHeader?(): void;
  /** Of a file that it has read a record from, so that rejects can be exported in that file's layout. */
  preambleOf?(file: string): Promise<Preamble | undefined>;
  close(): Awaitable<void>;
}

export interface BuiltInProcessor {
  /** The names of the input columns that it uses. */
  readonly neededColumns: readonly string[];
  /** Checks itself against the reader's columns, where they are known, and gives the columns of its output. */
  open(columns: Row['columns'] | null): Promise<Row['columns'] | null>;
  /** Takes a `Row`, or whatever a user's reader gave. */
  processItem(item: unknown): Awaitable<Row | null>;
}

/** The first `size` bytes of a staging file. */
export interface StagedFile {
  path: string;
  size: number;
  checksum: number;
}

export interface WriterCheckpoint {
  position: unknown;
  /** The host checks these before a resume, and removes them when the instance is abandoned or the step is published. */
  staged: StagedFile[];
}

/** A complete, synced file in its target's folder, ready to be renamed over it. */
export interface Publication extends StagedFile {
  target: string;
  rows?: number;
  spellings?: WrittenSpellings;
  /** The target that has the `spellings` of all the files of one writer. */
  spelledLike?: string;
}

export interface BuiltInWriter {
  /**
   * Cuts the staging back to the checkpoint. Fails at once if the target could not be replaced.
   * `columns` are those of the rows to come, where known, so that an output with no rows still gets its header.
   */
  open(checkpoint: WriterCheckpoint | null, columns: Row['columns'] | null): Promise<void>;
  /**
   * Takes `Row`s, or whatever a user's artifact gave. All or nothing, and it keeps no hold on the list.
   * A value that the format cannot hold is a `DataError` with its `itemIndex`.
   */
  writeItems(items: readonly unknown[]): Awaitable<void>;
  mark(): void;
  /** Undoes what was written since the last mark. */
  rewind(): void;
  /**
   * Resolves once all up to the last mark is synced. The mark is captured before the first `await`, as writing goes on
   * meanwhile. Calls never overlap, and `close` waits its turn.
   */
  seal(): Promise<WriterCheckpoint>;
  /** Never publishes. */
  close(): Awaitable<void>;
  /**
   * Builds the complete outputs from the final checkpoints: one, or one for each partition that had these settings, in
   * order. It is called on an instance that is not open, and again after a crash, so the pieces must stay valid.
   */
  assemble(pieces: WriterCheckpoint[]): Promise<Publication[]>;
  /**
   * Does some of a later `assemble` of this instance, from the first of its pieces. The last of them may still be
   * written to, past its checkpoint. After a failure here, `assemble` starts afresh.
   */
  anticipate?(pieces: WriterCheckpoint[]): Promise<void>;
}

export interface BuiltInPlan extends PartitionPlan {
  /** For each partition, what its reader finds in `context.partition.share`. */
  shares: unknown[];
  /** The size of each share, in the unit of the reader's progress. */
  sizes: number[];
  /** From a Spring partitioner: each partition's name, and the encoded entries of its execution context. */
  names?: string[];
  contexts?: string[];
  /** Files that must not change at all while the plan stands. */
  inputs: InputState[];
}

/** Its plan is made once and stored with the instance. */
export interface BuiltInMapper {
  mapPartitions(): Promise<BuiltInPlan>;
}
