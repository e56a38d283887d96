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

/** Those of the files that have the name of a `{column}` output, and that this instance did not write. */
function leftByEarlierRuns(
  files: string[],
  declared: readonly DeclaredFile[],
  { publishedFiles }: Pick<BuiltInContext, 'publishedFiles'>,
): string[] {
  const ours = files.filter(writtenBy(declared.filter(({ path }) => templateParts(path).length > 1)));
  if (ours.length === 0 || !publishedFiles) return [];
  const published = new Set(publishedFiles().map((path) => realPath(path)));
  return ours.filter((path) => !published.has(realPath(path)));
}

/** As `matchingFiles`, but fails on no match, or on a count other than the expected one. */
export async function requiredFiles(
  { path, expectFiles, leftovers }: { path: string; expectFiles?: number; leftovers?: 'read' | 'ignore' },
  context: Pick<BuiltInContext, 'declaredFiles' | 'note' | 'outputLedger' | 'publishedFiles' | 'step'>,
): Promise<string[]> {
  const declared = context.declaredFiles();
  const { files: found, leftOut } = await search(path, declared, context.outputLedger, () => context.step.stepName);
  const place = { file: path };
  const names = (paths: string[]): string =>
    paths
      .slice(0, 10)
      .map((file) => basename(file))
      .join(', ') + (paths.length > 10 ? '…' : '');
  // `{column}` files that pile up from run to run may be a history or may be stale, and only the user knows which.
  const older = isPattern(path) && leftovers !== 'read' ? leftByEarlierRuns(found, declared, context) : [];
  if (older.length > 0 && leftovers === undefined) {
    const remedy = 'Delete them and resume, or set the reader\'s property "leftovers" to "ignore" or "read".';
    const message = `This pattern also matches files that an earlier run left (${names(older)}). ${remedy}`;
    throw new StepwellError('leftover-files', message, { place });
  }
  const files = older.length > 0 ? found.filter((file) => !older.includes(file)) : found;
  leftOut.push(...older);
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
