import fs from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { installedFile } from '../../engine/installation.ts';

/**
 * Where the app's relative paths start: the folder that it was started in means nothing to its user. Documents may be
 * missing, and macOS lets its user deny access to it.
 */
export function documentsFolder(find = (): string => join(homedir(), 'Documents')): string {
  try {
    const documents = find();
    fs.opendirSync(documents).closeSync();
    return documents;
  } catch {
    return homedir();
  }
}

/** The arguments that name files, made absolute. Unless the app is packed, its own script is among them. */
export function filesAmong(args: string[]): string[] {
  return args
    .filter((arg) => !arg.startsWith('-') && fs.existsSync(arg))
    .map((arg) => resolve(arg))
    .filter((path) => path !== installedFile('dist', 'desktop.js'));
}
