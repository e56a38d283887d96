import querystring from 'node:querystring';
import { unzip, zip } from '../storage/zip.ts';
import { checkSize, isClutter } from './contents.ts';

// An exported archive names its package in its comment, so that renaming the file does not make another package.
const NAME_PREFIX = 'Stepwell package: ';

/** Unpacks a zip, jar or war into an empty folder, and gives the package's name if the archive was exported with one. */
export async function unpack(archive: string, folder: string): Promise<string | undefined> {
  const { comment } = await unzip(archive, folder, {
    checkSize: (entries, bytes) => checkSize(archive, entries, bytes),
    leaveOut: isClutter,
  });
  return comment.startsWith(NAME_PREFIX) ? querystring.unescape(comment.slice(NAME_PREFIX.length)) : undefined;
}

export function pack(name: string, root: string, files: string[], archive: string): Promise<void> {
  return zip(root, files, archive, { comment: NAME_PREFIX + encodeURIComponent(name) });
}
