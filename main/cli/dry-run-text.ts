import type { DryRunView } from '../../engine/operator/views.ts';
import type { StepTrial } from '../../engine/runtime/executions.ts';
import { located } from '../../engine/errors.ts';
import { counted } from '../../engine/wording.ts';
import { table } from './text.ts';

const WIDEST_CELL = 40;

function cell(text: string): string {
  const flat = text.replace(/\r?\n|\t/g, ' ');
  return flat.length > WIDEST_CELL ? `${flat.slice(0, WIDEST_CELL - 1)}…` : flat;
}

function trialText({ step, notes, columns, rows, read, rejects, outputs, failure }: StepTrial): string {
  const sample = read > 0 ? `: ${counted(rows.length, 'row')} from the first ${read} read` : '';
  return [
    `Step ${step}${sample}`,
    ...notes,
    ...(rows.length > 0
      ? [table([columns, ...rows].map((row) => columns.map((_, index) => cell(row[index] ?? ''))))]
      : []),
    ...rejects.map(
      ({ file, line, reason }) =>
        `Would reject ${located(reason, { file: file ?? undefined, line: line ?? undefined })}`,
    ),
    ...outputs.map(({ path, exists }) => `Would ${exists ? 'replace' : 'write'} ${path}`),
    ...(failure ? [`Would fail: ${failure.message}`] : []),
  ].join('\n');
}

export function dryRunText({ jobName, steps, notes }: DryRunView): string {
  return [`Dry run of ${jobName}: nothing was written.`, ...steps.map(trialText), ...notes].join('\n\n');
}
