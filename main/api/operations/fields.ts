import * as z from 'zod/mini';

export const id = z.int();
export const count = z.int().check(z.gte(0));

/** Milliseconds since 1970, within the years that have four digits. */
export const time = z.number().check(z.gte(-6e13), z.lte(2.5e14));

export const ofExecution = z.object({ executionId: id });

export const historyFilter = z.object({
  job: z.optional(z.string()),
  jobKey: z.optional(z.string()),
  status: z.optional(
    z.enum(['STARTING', 'STARTED', 'STOPPING', 'STOPPED', 'FAILED', 'COMPLETED', 'ABANDONED', 'INTERRUPTED']),
  ),
  from: z.optional(time),
  to: z.optional(time),
  text: z.optional(z.string().check(z.maxLength(1000))),
  byInstance: z.optional(z.boolean()),
  offset: z.optional(count),
  limit: z.optional(count),
});
