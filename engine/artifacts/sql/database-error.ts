import { StepwellError } from '../../errors.ts';

/** What DuckDB says of an error under `errors_as_json`. */
export interface ErrorReport {
  exception_type?: string;
  exception_message: string;
  error_subtype?: string;
  /** `[offset,length]`, in bytes of the statement. */
  location?: string;
  name?: string;
  type?: string;
}

const REWORDINGS: [RegExp, string, string][] = [
  [
    /No space left on device|not enough space|failed to offload/i,
    'file-error',
    'The disk is full. Free some space and try again.',
  ],
  [
    /Could not set lock|being used by another process/i,
    'file-error',
    'The database is in use. Close it in other programs and try again.',
  ],
  [
    /Permission denied|Access is denied/i,
    'file-error',
    'Permission was denied. Check that you may use this file and its folder.',
  ],
  [/database does not exist|No files found/i, 'missing-file', 'There is no such file or folder. Check the path.'],
  [/not a valid DuckDB database/i, 'wrong-format', 'This is not a DuckDB database. Check the path.'],
  [
    /No magic bytes|too small to be a Parquet/i,
    'wrong-format',
    'This is not a Parquet file, or its end is missing. Check the path, or get a new copy.',
  ],
  [
    /could not allocate|failed to (?:allocate|pin)/i,
    'out-of-memory',
    'DuckDB ran out of memory. If the step has the property "memory", raise it; else work on fewer rows or columns.',
  ],
];

function reportOf(message: string): ErrorReport {
  try {
    return JSON.parse(message.slice(message.indexOf('{"')));
  } catch {
    return { exception_message: message };
  }
}

export class DatabaseError extends StepwellError {
  constructor(readonly report: ErrorReport) {
    const said = report.exception_message;
    const [, code = 'bad-query', message = said] = REWORDINGS.find(([pattern]) => pattern.test(said)) ?? [];
    super(code, message);
  }

  static from(error: Error): DatabaseError {
    return new DatabaseError(reportOf(error.message));
  }

  /** The same error, for a file that DuckDB was reading or writing. */
  about(file: string): StepwellError {
    const known = this.code !== 'bad-query';
    const message = known ? this.message : `The file is damaged or cannot be used: ${this.message.split('\n')[0]}`;
    return new StepwellError(known ? this.code : 'file-error', message, { place: { file }, cause: this });
  }
}
