import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { explainFileError, StepwellError } from '../../errors.ts';
import { makeFolder } from '../../storage/disk.ts';
import type { BuiltInContext } from '../built-in.ts';
import { STAGING_SUFFIX } from './paths.ts';

export interface Target {
  /** With links followed, so that publishing replaces the file and not a link to it. */
  path: string;
  /** The permissions of the file that is there now, if one is. */
  mode: number | undefined;
}

function followLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

/** Fails now if the output could not be replaced later. Changes nothing. */
export function checkReplaceable(output: string): Target {
  try {
    const stats = fs.statSync(output, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) {
      const message = `This is ${stats.isDirectory() ? 'a folder' : 'not an ordinary file'}. Give the name of a file to write.`;
      throw new StepwellError('file-error', message, { place: { file: output } });
    }
    // Opening it for writing shows a read-only file, and one that Excel holds.
    if (stats) fs.closeSync(fs.openSync(output, 'r+'));
    const path = followLinks(output);
    let folder = dirname(path);
    while (!fs.existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
    fs.accessSync(folder, fs.constants.W_OK);
    return { path, mode: stats && stats.mode & 0o777 };
  } catch (error) {
    throw explainFileError(error, output);
  }
}

/** As `checkReplaceable`, and makes the output's folder. */
export function prepareTarget(output: string): Target {
  const target = checkReplaceable(output);
  makeFolder(dirname(target.path));
  return target;
}

/** A hidden name beside the target, the same on every attempt. `role` tells apart several files for one target. */
export function stagingPath(
  target: string,
  { stagingTag, partition }: Pick<BuiltInContext, 'stagingTag' | 'partition'>,
  role = '',
): string {
  const name = basename(target);
  // The name is cut short, to stay within the disk's limit, so a checksum stands for the rest.
  const parts = [[...name].slice(0, 24).join(''), crc32(name).toString(36), stagingTag, partition?.index, role];
  return join(
    dirname(target),
    `.${parts.filter((part) => part !== undefined && part !== '').join('.')}${STAGING_SUFFIX}`,
  );
}

/** The permissions for a new staging file: none wider than the target's, save that we must be able to write it. */
export function stagingMode({ mode }: Target): number | undefined {
  return mode === undefined ? undefined : mode | 0o600;
}
