/** Where something is, in a definition, a user's module or a data file. */
export interface Place {
  file?: string;
  line?: number;
}

export interface ErrorDetails {
  place?: Place;
  cause?: unknown;
}

/**
 * An error meant for an analyst: a stable kebab-case code, and a message that says what is wrong and what to do.
 * The message leaves the place out; `located` puts it in front.
 */
export class StepwellError extends Error {
  readonly code: string;
  place: Place;

  constructor(code: string, message: string, { place = {}, cause }: ErrorDetails = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.name = new.target.name;
    this.code = code;
    this.place = place;
  }
}

/** A request that was turned down before anything changed. The command line exits with 2. */
export class Refusal extends StepwellError {}

export interface DataErrorDetails extends ErrorDetails {
  /** The record as it stands in the input. Only a reader need give it: after that the step knows the row. */
  raw?: string;
  /** From a built-in writer: the one item of the list that its format cannot hold. */
  itemIndex?: number;
}

/** A fault in one record, after which reading can go on. No other error of a built-in can be skipped. */
export class DataError extends StepwellError {
  readonly raw: string | undefined;
  readonly itemIndex: number | undefined;

  constructor(message: string, details: DataErrorDetails = {}) {
    // A file may hold a million bad rows, and a stack says nothing about any of them.
    const depth = Error.stackTraceLimit;
    Error.stackTraceLimit = 0;
    super('bad-data', message, details);
    Error.stackTraceLimit = depth;
    this.raw = details.raw;
    this.itemIndex = details.itemIndex;
  }
}

/** The record does not have the shape that its format requires. */
export class ParseError extends DataError {}

/** A value cannot be read as, or held in, the type that is needed. */
export class ConversionError extends DataError {}

/** The record is well formed but breaks a rule of the job. */
export class ValidationError extends DataError {}

/** `orders.csv, line 3: message`, as far as the place is known. */
export function located(message: string, { file, line }: Place): string {
  const where = [file, line === undefined ? undefined : `line ${line}`].filter(Boolean).join(', ');
  return where ? `${where}: ${message}` : message;
}

const FILE_TROUBLES: Record<string, string> = {
  ENOENT: 'There is no such file or folder. Check the path.',
  ENOTDIR: 'A part of this path is a file, not a folder. Check the path.',
  EISDIR: 'This is a folder, and a file is needed. Check the path.',
  ENAMETOOLONG: 'The name is too long for this disk. Choose a shorter one.',
  EACCES: 'Permission was denied. Check that you may use this file and its folder.',
  EPERM: 'The file is in use or protected. Close it in other programs, such as Excel, and try again.',
  EBUSY: 'The file is in use. Close it in other programs, such as Excel, and try again.',
  EROFS: 'The disk is read-only. Choose another place.',
  ENOSPC: 'The disk is full. Free some space and try again.',
  EDQUOT: 'Your disk quota is used up. Free some space and try again.',
  EFBIG: 'The file is larger than this disk allows. Choose another place.',
  EIO: 'The disk reported an input/output error. Check the drive or the network share and try again.',
  EMFILE: 'Too many files are open. Raise the limit on open files and try again.',
};

/** Rewords a file-system error for an analyst; any other error is returned as it is. */
export function explainFileError(error: unknown, file?: string): unknown {
  if (!(error instanceof Error) || error instanceof StepwellError) return error;
  const { code = '', path } = error as NodeJS.ErrnoException;
  if (!Object.hasOwn(FILE_TROUBLES, code)) return error;
  return new StepwellError(code === 'ENOENT' ? 'missing-file' : 'file-error', FILE_TROUBLES[code], {
    place: { file: file ?? path },
    cause: error,
  });
}

/** One plain message for anything thrown, with its place and without a stack. */
export function messageOf(thrown: unknown): string {
  const error = explainFileError(thrown);
  if (error instanceof StepwellError) return located(error.message, error.place);
  return error instanceof Error ? error.message : String(error);
}
