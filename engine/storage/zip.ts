import fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { explainFileError, Refusal, StepwellError } from '../errors.ts';

export interface Unpacking {
  /** Throws if the archive is too large. It is asked as the figures grow, before a byte is unpacked. */
  checkSize(entries: number, bytes: number): void;
  leaveOut(name: string): boolean;
  signal?: AbortSignal;
}

export interface Unpacked {
  /** The files, as relative paths with `/`. */
  names: string[];
  comment: string;
}

function isPlain(entry: yauzl.Entry): boolean {
  const { S_IFMT, S_IFREG, S_IFDIR } = fs.constants;
  return [0, S_IFREG, S_IFDIR].includes((entry.externalFileAttributes >>> 16) & S_IFMT);
}

/** Checks the whole directory first. yauzl itself refuses a name that is absolute or climbs with `..`. */
async function checkedEntries(zip: yauzl.ZipFile, archive: string, unpacking: Unpacking): Promise<yauzl.Entry[]> {
  unpacking.checkSize(zip.entryCount, 0);
  const place = { file: archive };
  const entries: yauzl.Entry[] = [];
  let bytes = 0;
  for await (const entry of zip.eachEntry()) {
    unpacking.checkSize(0, (bytes += entry.uncompressedSize));
    if (!isPlain(entry)) {
      const message = `"${entry.fileName}" is a link or a special file. Ask for an archive that holds the file itself.`;
      throw new Refusal('unsafe-archive', message, { place });
    }
    if (entry.isEncrypted()) {
      throw new Refusal('encrypted-archive', 'This archive has a password. Unpack it with another program.', { place });
    }
    if (!entry.fileName.endsWith('/') && !unpacking.leaveOut(posix.normalize(entry.fileName))) entries.push(entry);
  }
  return entries;
}

async function unpackEntry(zip: yauzl.ZipFile, entry: yauzl.Entry, file: string, signal?: AbortSignal): Promise<void> {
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
    fs.createWriteStream(file, { flags: 'wx', mode: 0o666 | ((entry.externalFileAttributes >>> 16) & 0o111) }),
    { signal },
  );
  if (checksum !== entry.crc32) throw new Error(`"${entry.fileName}" does not match its checksum`);
}

function explain(thrown: unknown, file: string): unknown {
  const { code, message } = thrown as NodeJS.ErrnoException;
  const clash = code === 'EEXIST' || code === 'ENOTDIR';
  const error = clash ? thrown : explainFileError(thrown);
  if (error instanceof StepwellError || code === 'ABORT_ERR') return error;
  const escaping = /^(?:absolute|invalid relative) path: (.*)/s.exec(message)?.[1];
  const details = { place: { file }, cause: thrown };
  if (escaping !== undefined) {
    return new Refusal(
      'unsafe-archive',
      `The entry "${escaping}" points outside the folder that it is unpacked into. Ask for a new copy of the archive.`,
      details,
    );
  }
  const reason = clash ? 'two entries have one name' : message.replace(/\.(?: .*|$)/s, '');
  return new Refusal(
    'damaged-archive',
    `This archive is damaged, or is not a zip, jar or war (${reason}). Get a new copy of it.`,
    details,
  );
}

/** Unpacks an archive into an empty or missing folder. No entry can land outside it. */
export async function unzip(archive: string, folder: string, unpacking: Unpacking): Promise<Unpacked> {
  let opened: yauzl.ZipFile | undefined;
  try {
    opened = await yauzl.openPromise(archive, { autoClose: false });
    const entries = await checkedEntries(opened, archive, unpacking);
    for (const entry of entries) await unpackEntry(opened, entry, join(folder, entry.fileName), unpacking.signal);
    return { names: entries.map(({ fileName }) => posix.normalize(fileName)), comment: opened.comment };
  } catch (error) {
    throw explain(error, archive);
  } finally {
    opened?.close();
  }
}

/** Packs files, given by their paths under `root`. */
export async function zip(
  root: string,
  names: readonly string[],
  archive: string,
  { comment = '', signal }: { comment?: string; signal?: AbortSignal },
): Promise<void> {
  const packed = new yazl.ZipFile();
  const output = fs.createWriteStream(archive);
  packed.on('error', (error) => output.destroy(error));
  for (const name of names) packed.addFile(join(root, name), name);
  packed.end({ comment, forceZip64Format: false });
  await pipeline(packed.outputStream, output, { signal });
}
