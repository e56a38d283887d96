import { DataError } from '../../errors.ts';
import { readableJson } from '../../instance/stored-value.ts';
import { type Origin, Row } from '../../rows/row.ts';
import type { Reject } from '../executions.ts';
import { reasonOf } from '../failures.ts';

export function originOf(item: unknown): Origin | null {
  return item instanceof Row ? item.origin() : null;
}

function sourceOf(error: unknown, item: unknown): Partial<Origin> {
  if (item === undefined) return error instanceof DataError ? { ...error.place, raw: error.raw } : {};
  return originOf(item) ?? { raw: typeof item === 'string' ? item : readableJson(item) };
}

/** The reject for an item as it was read, or, with none, for a record that could not be. */
export function rejectOf(step: string, error: unknown, item?: unknown): Reject {
  const { file = null, line = null, raw = '' } = sourceOf(error, item);
  return { step, file, line, reason: reasonOf(error), raw };
}
