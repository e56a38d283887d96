import { resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Report } from '../../../engine/reports/model.ts';
import type { RejectExport } from '../../../engine/reports/reject-export.ts';
import { type HostContext, operation } from '../operation.ts';
import { historyFilter, id } from './fields.ts';

/** With `executionId`, that run with all its attempts; without, the executions that match `filter`. */
export const reportSubject = z.object({ executionId: z.optional(id), filter: z.optional(historyFilter) });

async function reportOn(
  { executionId, filter = {} }: z.output<typeof reportSubject>,
  context: HostContext,
): Promise<Report> {
  const { history } = context.operator;
  return executionId === undefined
    ? (await import('../../../engine/reports/list-report.ts')).listReport(history, filter)
    : (await import('../../../engine/reports/run-report.ts')).runReport(history, executionId);
}

export const reports = {
  /** The whole HTML report, of bounded size. It runs no script, so it can be shown in a fully sandboxed frame. */
  previewReport: operation(reportSubject, async (request, context): Promise<{ html: string; fileName: string }> => {
    const { asHtml, suggestedName } = await import('../../../engine/reports/html/document.ts');
    const report = await reportOn(request, context);
    return { html: asHtml(report), fileName: suggestedName(report) };
  }),
  /** The file's extension picks the format: html, xlsx, csv or json. */
  saveReport: operation(
    z.extend(reportSubject, { file: z.string() }),
    async (request, context): Promise<{ file: string; format: string }> => {
      const { formatOf, saveReport } = await import('../../../engine/reports/saving.ts');
      const file = resolve(context.caller.workingFolder, request.file);
      const format = formatOf(file);
      await saveReport(await reportOn(request, context), file);
      return { file, format };
    },
  ),
  /**
   * Saves an instance's rejected rows as they stood in the input, under its header, to be fixed and fed back. Inputs of
   * different layouts get a file each. Without `file`, they get new names such as `orders-rejects.csv`.
   */
  exportRejects: operation(
    z.object({ executionId: id, step: z.optional(z.string()), file: z.optional(z.string()) }),
    async ({ executionId, ...options }, { operator, caller }): Promise<RejectExport[]> => {
      const { exportRejects } = await import('../../../engine/reports/reject-export.ts');
      return exportRejects(operator.history.instanceFolder(executionId), { ...options, folder: caller.workingFolder });
    },
  ),
};
