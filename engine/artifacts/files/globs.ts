import fs from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { earlierOutputs } from '../../instance/earlier-outputs.ts';
import { hasChanged } from '../../instance/files.ts';
import type { DeclaredFile } from '../built-in.ts';
import { escapeRegExp, isPattern, realPath, splitAtFolder, STAGING_SUFFIX, templateParts } from './paths.ts';

export function writtenBy(declared: readonly DeclaredFile[]): (path: string) => boolean {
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
export async function search(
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
