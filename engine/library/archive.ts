import fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { explainFileError, Refusal, StepwellError } from '../errors.ts';
import { checkSize, isClutter, refuseLink } from './contents.ts';

// An exported archive names its package in its comment, so that renaming the file does not make another package.
const NAME_PREFIX = 'Stepwell package: ';

function isPlain(entry: yauzl.Entry): boolean {
  const { S_IFMT, S_IFREG, S_IFDIR } = fs.constants;
  return [0, S_IFREG, S_IFDIR].includes((entry.externalFileAttributes >>> 16) & S_IFMT);
}

/** Checks the whole directory first, so that a bad archive is refused before a byte is unpacked. */
async function checkedEntries(zip: yauzl.ZipFile, archive: string): Promise<yauzl.Entry[]> {
  checkSize(archive, zip.entryCount, 0);
  const entries: yauzl.Entry[] = [];
  let bytes = 0;
  for await (const entry of zip.eachEntry()) {
    checkSize(archive, 0, (bytes += entry.uncompressedSize));
    if (!isPlain(entry)) refuseLink(archive, entry.fileName);
    if (entry.isEncrypted()) {
      throw new Refusal('encrypted-archive', 'This archive has a password. Unpack it, then import the folder.', {
        place: { file: archive },
      });
    }
    if (!entry.fileName.endsWith('/') && !isClutter(posix.normalize(entry.fileName))) entries.push(entry);
  }
  return entries;
}

async function unpackEntry(zip: yauzl.ZipFile, entry: yauzl.Entry, folder: string): Promise<void> {
  const file = join(folder, entry.fileName);
  await fs.promises.mkdir(dirname(file), { recursive: true });
  let checksum = 0;
  await pipeline(
    await zip.openReadStreamPromise(entry),
    async function* (blocks: AsyncIterable<Buffer>) {
      for await (const block of blocks) {
        checksum = crc32(block, checksum);
        yield block;
      }
    },
    fs.createWriteStream(file, { flags: 'wx' }),
  );
  if (checksum !== entry.crc32) throw new Error(`"${entry.fileName}" does not match its checksum`);
}

function explain(thrown: unknown, file: string): unknown {
  const { code, message } = thrown as NodeJS.ErrnoException;
  const clash = code === 'EEXIST' || code === 'ENOTDIR';
  const error = clash ? thrown : explainFileError(thrown);
  if (error instanceof StepwellError) return error;
  const escaping = /^(?:absolute|invalid relative) path: (.*)/s.exec(message)?.[1];
  const details = { place: { file }, cause: thrown };
  if (escaping !== undefined) {
    return new Refusal(
      'unsafe-package',
      `The entry "${escaping}" points outside the package's folder. Ask for a new copy of the package.`,
      details,
    );
  }
  const reason = clash ? 'two entries have one name' : message.replace(/\..*/s, '');
  return new Refusal(
    'damaged-archive',
    `This archive is damaged, or is not a zip, jar or war (${reason}). Get a new copy of it.`,
    details,
  );
}

/** Unpacks a zip, jar or war into an empty folder, and gives the package's name if the archive was exported with one. */
export async function unpack(archive: string, folder: string): Promise<string | undefined> {
  let zip: yauzl.ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(archive, { autoClose: false });
    for (const entry of await checkedEntries(zip, archive)) await unpackEntry(zip, entry, folder);
    return zip.comment.startsWith(NAME_PREFIX) ? decodeURIComponent(zip.comment.slice(NAME_PREFIX.length)) : undefined;
  } catch (error) {
    throw explain(error, archive);
  } finally {
    zip?.close();
  }
}

export async function pack(name: string, root: string, files: string[], archive: string): Promise<void> {
  const zip = new yazl.ZipFile();
  const output = fs.createWriteStream(archive);
  zip.on('error', (error) => output.destroy(error));
  for (const file of files) zip.addFile(join(root, file), file);
  zip.end({ comment: NAME_PREFIX + encodeURIComponent(name), forceZip64Format: false });
  await pipeline(zip.outputStream, output);
}
