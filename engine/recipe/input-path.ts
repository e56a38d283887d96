import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { extensionOf, isDataFile, readerFor } from '../artifacts/formats/by-extension.ts';
import { explainFileError, Refusal } from '../errors.ts';

/** Notes and logs lie among data too, and count only where there is nothing else. */
const DOUBTFUL = ['txt', 'dat', 'log'];

const endingOf = (name: string): string => extensionOf(name) + (/\.gz$/i.test(name) ? '.gz' : '');
const alternatives = (names: string[]): string => (names.length === 1 ? names[0] : `{${names.join(',')}}`);

export async function dataFilesIn(folder: string): Promise<string[]> {
  const entries = await fs.promises.readdir(folder, { withFileTypes: true });
  return entries
    .filter((entry) => !entry.isDirectory() && !/^(\.|~\$)/.test(entry.name) && isDataFile(entry.name))
    .map(({ name }) => name);
}

/** The files of the format that most have. */
function ofCommonestFormat(names: string[]): string[] {
  const sure = names.filter((name) => !DOUBTFUL.includes(extensionOf(name)));
  const candidates = sure.length > 0 ? sure : names;
  const readers = [...new Set(candidates.map(readerFor))].sort();
  const groups = readers.map((reader) => candidates.filter((name) => readerFor(name) === reader));
  return groups.sort((a, b) => b.length - a.length)[0] ?? [];
}

async function patternFor(folder: string, chosen?: string[]): Promise<string> {
  const all = await dataFilesIn(folder);
  const names = ofCommonestFormat(chosen ?? all);
  if (names.length === 0) {
    const message = 'This folder holds no CSV, Excel, JSON, XML, Parquet, text or log file. Choose another.';
    throw new Refusal('no-data-files', message, { place: { file: folder } });
  }
  const endings = [...new Set(names.map(endingOf))].sort();
  if (all.every((name) => names.includes(name) || !endings.includes(endingOf(name)))) {
    return join(folder, `*.${alternatives(endings)}`);
  }
  return join(folder, alternatives(names.length > 1 ? names.map((name) => name.replace(/[,{}[\]*]/g, '?')) : names));
}

/** The `path` of a reader for what was picked or dropped: a file, a folder, a pattern, or some files of one folder. */
export async function inputPathFor(paths: string[]): Promise<string> {
  const [first] = paths;
  if (paths.length > 1) {
    if (paths.every((path) => dirname(path) === dirname(first) && fs.statSync(path).isFile())) {
      return patternFor(
        dirname(first),
        paths.map((path) => basename(path)),
      );
    }
    throw new Refusal('several-folders', 'Choose one folder, or files that are all in one folder.');
  }
  try {
    return fs.statSync(first).isDirectory() ? await patternFor(first) : first;
  } catch (error) {
    if (/[*?{]/.test(first) && !fs.existsSync(first)) return first;
    throw explainFileError(error, first);
  }
}
