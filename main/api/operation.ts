import * as z from 'zod/mini';
import { Refusal } from '../../engine/errors.ts';
import type { Operator } from '../../engine/operator/operator.ts';
import type { Caller } from '../../engine/operator/requests.ts';

/** What an operation of the host works with. Resolve a caller's relative paths against `caller.workingFolder`. */
export interface HostContext {
  operator: Operator;
  caller: Caller;
}

/** Input and result are plain JSON: they may cross a socket. */
export interface Operation<Schema extends z.ZodMiniType = z.ZodMiniType, Result = unknown, Context = HostContext> {
  input: Schema;
  run(input: z.output<Schema>, context: Context): Result;
}

export type OperationTable<Context = HostContext> = Record<string, Operation<z.ZodMiniType, unknown, Context>>;

export type InputOf<Entry extends { input: z.ZodMiniType }> = z.input<Entry['input']>;
export type OutputOf<Entry extends { run(...args: never[]): unknown }> = Awaited<ReturnType<Entry['run']>>;

export function operation<Schema extends z.ZodMiniType, Result, Context = HostContext>(
  input: Schema,
  run: (input: z.output<Schema>, context: Context) => Result,
): Operation<Schema, Result, Context> {
  return { input, run };
}

/** Checks the input, then runs the operation of that name. */
export async function perform<Context>(
  table: OperationTable<Context>,
  name: string,
  input: unknown,
  context: Context,
): Promise<unknown> {
  if (!Object.hasOwn(table, name)) throw new Refusal('unknown-operation', `There is no operation "${name}".`);
  const parsed = z.safeParse(table[name].input, input);
  if (!parsed.success) {
    const fields = parsed.error.issues.map((issue) => issue.path.join('.') || 'the input');
    throw new Refusal('bad-request', `"${name}" was given no valid value for ${[...new Set(fields)].join(', ')}.`);
  }
  return (await table[name].run(parsed.data, context)) ?? null;
}
