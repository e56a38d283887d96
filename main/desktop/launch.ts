import fs from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { installedFile } from '../../engine/installation.ts';

/** Where the app's relative paths start. The folder that it was started in means nothing to its user. */
export function documentsFolder(): string {
  const documents = join(homedir(), 'Documents');
  return fs.existsSync(documents) ? documents : homedir();
}

/** The arguments that name files, made absolute. Unless the app is packed, its own script is among them. */
export function filesAmong(args: string[]): string[] {
  return args
    .filter((arg) => !arg.startsWith('-') && fs.existsSync(arg))
    .map((arg) => resolve(arg))
    .filter((path) => path !== installedFile('dist', 'desktop.js'));
}
