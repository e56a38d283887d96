import { dirname, sep } from 'node:path';
import type { DeclaredFile, InputState, Publication } from '../artifacts/built-in.ts';
import { isPattern, realPath, splitAtFolder } from '../artifacts/files/paths.ts';
import { StepwellError } from '../errors.ts';
import { recordOutputs } from '../instance/earlier-outputs.ts';
import { stampOf } from '../storage/fingerprint.ts';
import type { Branch } from './branch.ts';
import { declaredFilesOf } from './workshop.ts';

// How a step's outputs stand to the files of the job's other steps and runs.

function sheetOf({ step, ref, settings }: DeclaredFile): string {
  return ref === 'excelWriter' ? String(settings.sheet ?? step).toLowerCase() : '';
}

/** Fails rather than replace rows that another step of this run wrote, and that nothing has read. */
export async function checkNothingLost(
  branch: Branch,
  step: string,
  publications: readonly Publication[],
  read: readonly InputState[],
): Promise<void> {
  // Spring's writers replace or append by their own settings, and a user's reader may have read anything.
  if (branch.job.dialect !== 'jsl' || read.length === 0) return;
  const outputs = declaredFilesOf(branch).filter(({ direction }) => direction === 'output');
  const own = outputs.find((file) => file.step === step);
  const rivals = outputs.filter(
    (file) => file.step !== step && file.path === own?.path && sheetOf(file) === sheetOf(own),
  );
  if (rivals.length === 0) return;
  const inputs = new Set(read.map(({ path }) => realPath(path)));
  for (const { target } of publications.filter((one) => !inputs.has(realPath(one.target)))) {
    const other = await branch.registrar.unreadPublisherOf(target, step);
    if (!rivals.some((rival) => rival.step === other)) continue;
    const part = sheetOf(own!) ? 'sheet' : 'path';
    const message = `This step would replace the rows that step "${other}" wrote here. Give each step its own ${part}, or read both inputs in one step.`;
    throw new StepwellError('shared-target', message, { place: { file: target } });
  }
}

function mayMatch(pattern: string): (path: string) => boolean {
  const { folder, rest } = splitAtFolder(pattern);
  const real = realPath(folder);
  return /[\\/]|\*\*/.test(rest) ? (path) => path.startsWith(real + sep) : (path) => dirname(path) === real;
}

/** Records the outputs that a pattern of this step or an earlier one could find in a later run. */
export function rememberOutputs(
  branch: Branch,
  step: string,
  publications: readonly Publication[],
  read: readonly InputState[],
): void {
  const declared = declaredFilesOf(branch);
  const soFar = declared.slice(0, declared.findLastIndex((file) => file.step === step) + 1);
  const paths = soFar.filter(({ direction }) => direction === 'input').map(({ path }) => path);
  for (const pattern of new Set([...paths.filter(isPattern), ...read.flatMap((input) => input.pattern ?? [])])) {
    const inputs = new Set(read.map(({ path }) => realPath(path)));
    const isNear = mayMatch(pattern);
    // A rename keeps the staging file's stamp.
    const outputs = publications
      .map(({ path, target, checksum }) => ({ pattern, path: realPath(target), stamp: stampOf(path), checksum }))
      .filter(({ path }) => isNear(path) && !inputs.has(path));
    recordOutputs(branch.assignment.outputLedger, outputs);
  }
}
