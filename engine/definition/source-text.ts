import fs from 'node:fs';
import { StepwellError } from '../errors.ts';

export const MAX_FILE_BYTES = 8 * 2 ** 20;

export function tooLarge(file: string): StepwellError {
  const message = `This file is over ${MAX_FILE_BYTES / 2 ** 20} MB, too large for a job definition. Check the path.`;
  return new StepwellError('too-large', message, { place: { file } });
}

function encodingOf(bytes: Buffer): string {
  const head = bytes.toString('latin1', 0, 200);
  if (head.startsWith('\xff\xfe') || head.startsWith('<\0')) return 'utf-16le';
  if (head.startsWith('\xfe\xff') || head.startsWith('\0<')) return 'utf-16be';
  // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
  return /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?16)([^"']+)/i.exec(head)?.[1] ?? 'utf-8';
}

export function readBytes(file: string): Buffer {
  const stats = fs.statSync(file);
  if (stats.size > MAX_FILE_BYTES) throw tooLarge(file);
  if (stats.isCharacterDevice() || stats.isFIFO()) {
    throw new StepwellError('file-error', 'This is not an ordinary file. Check the path.', { place: { file } });
  }
  return fs.readFileSync(file);
}

/** The text of an XML file, in the encoding that its byte order mark or declaration gives. */
export function readXml(file: string): string {
  const bytes = readBytes(file);
  const encoding = encodingOf(bytes);
  try {
    // As a stream, because Node's shortcut for whole buffers reads windows-1252 as Latin-1 and loses the euro sign.
    const decoder = new TextDecoder(encoding, { fatal: true });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch (cause) {
    const line = bytes.toString().split('\ufffd', 1)[0].split('\n').length;
    const message = `This file cannot be read as ${encoding}. Save it as UTF-8, or name its encoding on its first line, as in <?xml version="1.0" encoding="windows-1252"?>.`;
    throw new StepwellError('bad-encoding', message, { place: { file, line }, cause });
  }
}
