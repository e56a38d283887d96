import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { realPath } from '../artifacts/files/paths.ts';
import { matches } from '../wildcards.ts';
import { readBytes, readXml } from './source-text.ts';

/** The files of one definition: from the texts that were given, or else from the disk. */
export class Sources {
  /** All that has been asked for, by real path. */
  readonly read: Record<string, string> = {};
  private readonly given: Map<string, string>;

  constructor(given: Record<string, string>) {
    this.given = new Map(Object.entries(given).map(([file, text]) => [realPath(file), text]));
  }

  /** Whether there is such a file, or such a folder. */
  has(path: string): boolean {
    return fs.existsSync(path) || [...this.given.keys()].some((file) => (file + sep).startsWith(realPath(path) + sep));
  }

  /** The real paths, in order, of a folder's files whose names match a pattern. */
  filesLike(pattern: string): string[] {
    const folder = realPath(dirname(pattern));
    const onDisk = fs.existsSync(folder) ? fs.readdirSync(folder).map((name) => join(folder, name)) : [];
    const files = [...onDisk, ...this.given.keys()].filter(
      (file) => dirname(file) === folder && matches(basename(pattern), basename(file)),
    );
    return [...new Set(files.sort().map(realPath))];
  }

  xml(path: string): string {
    return (this.read[path] ??= this.given.get(path) ?? readXml(path));
  }

  /** As Java reads a bundle of properties: in UTF-8, or else in Latin-1. */
  properties(path: string): string {
    const decoded = (bytes: Buffer): string => bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
    return (this.read[path] ??= this.given.get(path) ?? decoded(readBytes(path)));
  }
}
