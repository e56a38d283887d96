import { resolve } from 'node:path';
import * as z from 'zod/mini';
import type { PruneResult } from '../../../engine/operator/views.ts';
import { operation } from '../operation.ts';
import { count, time } from './fields.ts';

export const upkeep = {
  /** The workspace's folder, and the one in which the caller's relative paths start. */
  folders: operation(z.object({}), (_, { operator, caller }): { workspace: string; workingFolder: string } => ({
    workspace: operator.workspace.folder,
    workingFolder: caller.workingFolder,
  })),
  backup: operation(z.object({ file: z.string() }), ({ file }, { operator, caller }): { file: string; size: number } =>
    operator.backup(resolve(caller.workingFolder, file)),
  ),
  prune: operation(
    z.object({
      before: z.optional(time),
      keep: z.optional(count),
      job: z.optional(z.string()),
      dryRun: z.optional(z.boolean()),
    }),
    (retention, { operator }): Promise<PruneResult> => operator.prune(retention),
  ),
};
