import { basename } from 'node:path';
import { StepwellError } from '../../errors.ts';
import { earlierOutputs } from '../../instance/earlier-outputs.ts';
import type { BuiltInContext, DeclaredFile } from '../built-in.ts';
import { matchingFiles, search, writtenBy } from './globs.ts';
import { isPattern, realPath, templateParts } from './paths.ts';

type Context = Pick<BuiltInContext, 'declaredFiles' | 'note' | 'outputLedger' | 'publishedFiles' | 'step'>;

/** Whether the rows that these steps wrote are known to come from none of the files. */
async function madeWithout(files: string[], steps: readonly DeclaredFile[]): Promise<boolean> {
  // A query, or a user's reader, may have read anything.
  const known = new Set(steps.filter(({ ref }) => ref.endsWith('Reader')).map(({ step }) => step));
  if (steps.some(({ step }) => !known.has(step))) return false;
  const real = new Set(files.map(realPath));
  for (const { path } of steps.filter(({ direction }) => direction === 'input')) {
    if ((await matchingFiles(path, [])).some((source) => real.has(realPath(source)))) return false;
  }
  return true;
}

/**
 * Sorts the job's own outputs among a pattern's matches. `fresh` are this run's, and bring rows of their own. `doubtful`
 * are this run's and may repeat rows of the other files. `older` are `{column}` files that only an earlier run wrote.
 */
async function ownOutputs(
  pattern: string,
  { files, leftOut }: { files: string[]; leftOut: string[] },
  context: Context,
): Promise<Record<'fresh' | 'doubtful' | 'older', string[]>> {
  const declared = context.declaredFiles();
  const isSplit = writtenBy(declared.filter(({ path }) => templateParts(path).length > 1));
  const split = isPattern(pattern) ? files.filter(isSplit) : [];
  if (leftOut.length + split.length === 0 || !context.publishedFiles) return { fresh: [], doubtful: [], older: [] };
  const published = new Set(context.publishedFiles().map(realPath));
  const isNew = (path: string): boolean => published.has(realPath(path));
  const sorted = { fresh: [] as string[], doubtful: [] as string[], older: split.filter((path) => !isNew(path)) };
  const own = declared.findIndex(({ step }) => step === context.step.stepName);
  const recorded = earlierOutputs(context.outputLedger, pattern);
  for (const [at, output] of declared.entries()) {
    const paths = leftOut.filter(writtenBy([output]));
    if (!paths.some(isNew) || output.step === context.step.stepName) continue;
    const soFar = declared.slice(0, declared.findLastIndex(({ step }) => step === output.step) + 1);
    const readers = soFar.filter(({ direction, path }) => direction === 'input' && path === pattern);
    // What a step made from this very pattern is never input to it. Only the ledger knows that of a query.
    const byQuery = readers.length === 0 && paths.some((path) => recorded.has(realPath(path)));
    if (byQuery || readers.some(({ step }) => step === output.step)) continue;
    const isApart = (own < 0 || at < own) && (await madeWithout(files, soFar));
    sorted[isApart ? 'fresh' : 'doubtful'].push(...paths.filter(isNew));
    sorted.older.push(...paths.filter((path) => !isNew(path)));
  }
  return sorted;
}

function names(paths: string[]): string {
  const first = paths.slice(0, 10).map((file) => basename(file));
  return first.join(', ') + (paths.length > 10 ? '…' : '');
}

/** The files that a step reads for a `path`. Fails on no match, or on a count other than the expected one. */
export async function requiredFiles(
  { path, expectFiles, leftovers }: { path: string; expectFiles?: number; leftovers?: 'read' | 'ignore' },
  context: Context,
): Promise<string[]> {
  const found = await search(path, context.declaredFiles(), context.outputLedger, () => context.step.stepName);
  const place = { file: path };
  const { fresh, doubtful, older } = await ownOutputs(path, found, context);
  // Only the user knows whether such files are wanted.
  const unsettled = [...older, ...doubtful];
  if (unsettled.length > 0 && leftovers === undefined) {
    const cause =
      older.length > 0
        ? `files that an earlier run left (${names(older)}). Delete them and resume`
        : `what another step has written (${names(doubtful)}), which may repeat rows of the other files. Write that to another folder`;
    const message = `This pattern also matches ${cause}, or set the reader's property "leftovers" to "ignore" or "read".`;
    throw new StepwellError('leftover-files', message, { place });
  }
  const chosen = new Set([...found.files, ...fresh, ...unsettled]);
  if (leftovers === 'ignore') for (const file of unsettled) chosen.delete(file);
  const files = [...chosen].sort();
  const leftOut = [...found.leftOut, ...found.files].filter((file) => !chosen.has(file));
  if (files.length === 0 && expectFiles !== 0) {
    const message =
      leftOut.length > 0
        ? `This pattern matches only files that the job itself writes (${names(leftOut)}). Write to another folder.`
        : `${isPattern(path) ? 'No file matches this pattern' : 'There is no such file'}. Check the path.`;
    throw new StepwellError('missing-file', message, { place });
  }
  if (expectFiles !== undefined && files.length !== expectFiles) {
    const message = `The number of matching files is ${files.length} (${names(files)}), but expectFiles is ${expectFiles}.`;
    throw new StepwellError('file-count', `${message} Check that the right files have arrived.`, { place });
  }
  if (leftOut.length > 0) context.note(`Left out of ${path}, as the job's own output: ${names(leftOut)}.`);
  return files;
}
