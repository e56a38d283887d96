import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { DataError, explainFileError, located, type Place, StepwellError } from '../errors.ts';
import { installedFile } from '../installation.ts';
import type { Origin } from '../rows/row.ts';
import type { Failure } from './executions.ts';

interface Circumstances {
  /** The row at hand. */
  origin?: Origin | null;
  remedy?: string;
}

// Kept beside the error and not on it, which stays as its artifact threw it (rule X4).
const circumstances = new WeakMap<object, Circumstances>();

/** Notes what the step knows about an error that is about to fail it. */
export function annotate(error: unknown, known: Circumstances): void {
  if (typeof error === 'object' && error !== null) circumstances.set(error, known);
}

/** The innermost frame of a stack that is in a user's own module. */
function usersPlace(stack = ''): Place | undefined {
  const ours = installedFile('dist');
  for (const [, source, line] of stack.matchAll(
    /^\s+at (?:.*? \(|async )?(file:\/\/.+?|\/.+?|\w:\\.+?):(\d+):\d+\)?$/gm,
  )) {
    const file = source.startsWith('file:') ? fileURLToPath(source) : source;
    if (!file.startsWith(ours) && !/[\\/]node_modules[\\/]/.test(file)) return { file, line: Number(line) };
  }
  return undefined;
}

/** Why an item was rejected, or a step failed, without the place. */
export function reasonOf(error: unknown): string {
  if (error instanceof StepwellError) return error.message;
  if (!(error instanceof Error)) return `An artifact threw ${inspect(error, { depth: 1 })}, which is not an Error.`;
  const kind = error.constructor.name;
  const reason = kind === 'Error' && error.message ? error.message : [kind, error.message].filter(Boolean).join(': ');
  // "fetch failed" says nothing without its cause.
  const inner: unknown = error.cause ?? (error instanceof AggregateError ? error.errors[0] : undefined);
  const cause = inner instanceof Error ? inner.message : '';
  return reason.includes(cause) ? reason : `${reason} (${cause})`;
}

export function failureOf(thrown: unknown, step: string): Failure {
  const { origin, remedy } = circumstances.get(thrown as object) ?? {};
  const stack = thrown instanceof Error ? thrown.stack : undefined;
  const inUsersCode = usersPlace(stack);
  const error = explainFileError(thrown);
  const ownPlace = error instanceof StepwellError && error.place.file ? error.place : undefined;
  const { file, line } = ownPlace ?? (error instanceof DataError ? origin : undefined) ?? inUsersCode ?? origin ?? {};
  const row = origin && file !== origin.file ? `The row at hand was ${origin.file}, line ${origin.line}.` : undefined;
  const reason = reasonOf(error);
  const sequel = [row, remedy].filter(Boolean).join(' ');
  return {
    step,
    message: located(sequel ? `${reason}${/[.?!]$/.test(reason) ? '' : '.'} ${sequel}` : reason, { file, line }),
    code: error instanceof StepwellError ? error.code : 'artifact-error',
    exception: error instanceof Error ? error.constructor.name : typeof error,
    file,
    line,
    raw: (error instanceof DataError ? error.raw : undefined) ?? origin?.raw,
    stack: inUsersCode && stack,
  };
}

/** Whether this is only an artifact passing on the abort of its `signal`, which is a stop and not a failure. */
export function isStop(error: unknown, signal: AbortSignal): boolean {
  return signal.aborted && (error === signal.reason || (error as Error | null)?.cause === signal.reason);
}
