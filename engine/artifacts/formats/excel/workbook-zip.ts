import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { crc32, createInflateRaw } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { explainFileError, StepwellError } from '../../../errors.ts';
import { isGzip } from '../../files/paths.ts';
import { unpacked } from '../../files/text-stream.ts';
import { type XmlHandler, XmlParser } from '../xml/parser.ts';
import { damaged, diagnose, encrypted, notWorkbook, otherFormat } from './workbook-faults.ts';

const MAX_PARTS = 100_000;
/** Unzipped. A full sheet of a hundred columns takes about 5 GB. */
const MAX_PART_BYTES = 16 * 2 ** 30;
/** For a part that is held in memory: the list of sheets, and the styles. */
const MAX_INDEX_BYTES = 128 * 2 ** 20;

const DEFLATED = 8;

function feedAll(text: string, _last: boolean, parser: XmlParser): void {
  parser.write(text);
}

/** The zip archive of a workbook. Parts are found through its directory, so their order does not matter. */
export class WorkbookZip {
  readonly file: string;
  private readonly zip: ZipFile;
  private handle: fs.promises.FileHandle | undefined;
  private readonly entries = new Map<string, Entry>();

  private constructor(file: string, zip: ZipFile) {
    this.file = file;
    this.zip = zip;
  }

  static async open(file: string): Promise<WorkbookZip> {
    if (!isGzip(file)) return WorkbookZip.openAt(file, file);
    // A zip is read from its end, so it must be unpacked first. Once open, it needs no name.
    const path = temporaryPath();
    try {
      await fs.promises.writeFile(path, unpacked(file), { flag: 'wx', mode: 0o600 });
      return await WorkbookZip.openAt(path, file);
    } finally {
      fs.rmSync(path, { force: true });
    }
  }

  private static async openAt(path: string, file: string): Promise<WorkbookZip> {
    const zip = await yauzl.openPromise(path, { autoClose: false }).catch(async (error: unknown) => {
      const explained = explainFileError(error, file);
      throw explained instanceof StepwellError ? explained : await diagnose(path, file, error);
    });
    const archive = new WorkbookZip(file, zip);
    try {
      if (zip.entryCount > MAX_PARTS) throw archive.pastLimit(`more than ${MAX_PARTS} parts`);
      for await (const entry of zip.eachEntry()) archive.entries.set(entry.fileName.toLowerCase(), entry);
      archive.handle = await fs.promises.open(path);
    } catch (error) {
      zip.close();
      throw archive.explain(error);
    }
    return archive;
  }

  has(part: string): boolean {
    return this.entries.has(part.toLowerCase());
  }

  sizeOf(part: string): number {
    return this.entries.get(part.toLowerCase())?.uncompressedSize ?? 0;
  }

  /** Parses a part, and yields the bytes parsed so far after each block. `feed` may stand between text and parser. */
  async *stream(
    part: string,
    handler: XmlHandler,
    { limit = MAX_PART_BYTES, feed = feedAll } = {},
  ): AsyncGenerator<number> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw damaged(this.file, `its part ${part} is missing`);
    if (entry.uncompressedSize > limit) throw this.pastLimit(`a part, ${part}, of more than ${limit / 2 ** 20} MB`);
    if (entry.isEncrypted()) throw encrypted(this.file);
    const parser = new XmlParser(this.file, handler);
    const decoder = new StringDecoder();
    let checksum = 0;
    let done = 0;
    try {
      for await (const block of await this.unzipped(entry)) {
        checksum = crc32(block, checksum);
        if ((done += block.length) > entry.uncompressedSize) break;
        feed(decoder.write(block), done === entry.uncompressedSize, parser);
        yield done;
      }
      if (checksum !== entry.crc32 || done !== entry.uncompressedSize)
        throw damaged(this.file, `its part ${part} fails its checksum`);
      parser.end();
    } catch (error) {
      throw this.explain(error);
    }
  }

  async parse(part: string, handler: XmlHandler, limit = MAX_INDEX_BYTES): Promise<void> {
    for await (const _ of this.stream(part, handler, { limit }));
  }

  close(): void {
    this.zip.close();
    this.handle?.close().catch(() => {});
  }

  /** For a zip that holds no workbook in XML. */
  otherKind(): StepwellError {
    if (this.has('xl/workbook.bin')) return otherFormat(this.file, 'a binary workbook (.xlsb)');
    if (this.has('content.xml')) return otherFormat(this.file, 'an OpenDocument file (.ods)');
    return notWorkbook(this.file, 'This is a zip archive, but not a workbook. Unzip it, or check the path.');
  }

  pastLimit(what: string): StepwellError {
    return new StepwellError('limit', `The workbook has ${what}. Split it up, or export it as CSV.`, {
      place: { file: this.file },
    });
  }

  private async unzipped(entry: Entry): Promise<AsyncIterable<Buffer>> {
    if (entry.compressionMethod !== DEFLATED) return this.zip.openReadStreamPromise(entry);
    // The zip library's streams work in small blocks, and crash if one is dropped while its read waits for another's.
    const { fileDataStart } = await this.zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const stored = this.bytes(fileDataStart, fileDataStart + entry.compressedSize);
    return pipeline(stored, createInflateRaw({ chunkSize: 1 << 16 }), () => {});
  }

  private async *bytes(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end;) {
      const block = Buffer.allocUnsafe(Math.min(1 << 16, end - at));
      const { bytesRead } = await this.handle!.read(block, 0, block.length, at);
      if (bytesRead === 0) return;
      at += bytesRead;
      yield block.subarray(0, bytesRead);
    }
  }

  private explain(thrown: unknown): unknown {
    const error = explainFileError(thrown, this.file);
    if (!(error instanceof StepwellError)) return damaged(this.file, (error as Error).message, error);
    // A line of a part's XML would be taken for a row.
    if (error.code === 'bad-xml') return damaged(this.file, 'its XML is not well formed', error);
    if (error.code === 'limit' || error.code === 'xml-entities') error.place = { file: this.file };
    return error;
  }
}

export function temporaryPath(): string {
  return join(tmpdir(), `stepwell-${randomUUID()}`);
}
