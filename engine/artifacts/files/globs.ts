import fs from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { StepwellError } from '../../errors.ts';
import { earlierOutputs } from '../../instance/earlier-outputs.ts';
import { hasChanged } from '../../instance/files.ts';
import type { BuiltInContext, DeclaredFile } from '../built-in.ts';
import { escapeRegExp, isPattern, realPath, splitAtFolder, STAGING_SUFFIX, templateParts } from './paths.ts';

function writtenBy(declared: readonly DeclaredFile[]): (path: string) => boolean {
  const patterns = declared
    .filter(({ direction }) => direction === 'output')
    .map(({ path }) => templateParts(realPath(path)).map((part, at) => (at % 2 ? '[^/\\\\]+' : escapeRegExp(part))))
    .map((parts) => new RegExp(`^${parts.join('')}$`));
  return (path) => patterns.some((pattern) => pattern.test(realPath(path)));
}

async function withoutEarlierOutputs(paths: string[], pattern: string, ledger: string | undefined): Promise<string[]> {
  const outputs = earlierOutputs(ledger, pattern);
  if (outputs.size === 0) return paths;
  const kept: string[] = [];
  for (const path of paths) {
    const output = outputs.get(realPath(path));
    if (!output || (await hasChanged(output))) kept.push(path);
  }
  return kept;
}

/** `leftOut` are the matches that are the job's own outputs. */
async function search(
  pattern: string,
  declared: readonly DeclaredFile[],
  ledger: string | undefined,
  readingStep = (): string | undefined => undefined,
): Promise<{ files: string[]; leftOut: string[] }> {
  if (!isPattern(pattern)) return { files: fs.existsSync(pattern) ? [pattern] : [], leftOut: [] };
  const { glob } = await import('tinyglobby');
  const { folder, rest } = splitAtFolder(pattern);
  // Brackets are common in file names, as in `report (1).csv`, and no analyst means a group by them.
  const escaped = rest.replaceAll(sep, '/').replace(/[()]|^!/g, '\\$&');
  const found = await glob(escaped, { cwd: folder, caseSensitiveMatch: false, expandDirectories: false });
  const matches = found
    .map((path) => resolve(folder, path))
    .filter((path) => !basename(path).startsWith('~$') && !path.endsWith(STAGING_SUFFIX))
    .sort();
  const isOutput = writtenBy(declared);
  const candidates = await withoutEarlierOutputs(matches, pattern, ledger);
  let files = candidates.filter((path) => !isOutput(path));
  if (files.length === 0) {
    // A pattern that matches nothing else is meant for what earlier steps wrote.
    const reader =
      declared.find(({ direction, path }) => direction === 'input' && path === pattern)?.step ?? readingStep();
    const first = declared.findIndex(({ step }) => step === reader);
    const isLaterOutput = writtenBy(declared.slice(Math.max(0, first)));
    files = candidates.filter((path) => !isLaterOutput(path));
  }
  const kept = new Set(files);
  return { files, leftOut: matches.filter((path) => !kept.has(path)) };
}

/** The files that a reader's absolute `path` stands for, sorted; none if nothing is there. */
export async function matchingFiles(
  pathOrGlob: string,
  declaredFiles: readonly DeclaredFile[],
  outputLedger?: string,
): Promise<string[]> {
  return (await search(pathOrGlob, declaredFiles, outputLedger)).files;
}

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
