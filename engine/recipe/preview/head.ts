import { isUtf8 } from 'node:buffer';
import { converterFor, markedEncoding } from '../../artifacts/files/encodings.ts';
import { unpacked } from '../../artifacts/files/text-stream.ts';

const HEAD_BYTES = 1 << 20;
const LONGEST_LINE = 2000;

/** The start of a file's unpacked bytes, in whole lines if it has any. */
export async function headOf(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of unpacked(path)) {
    chunks.push(chunk);
    if ((size += chunk.length) < HEAD_BYTES) continue;
    const bytes = Buffer.concat(chunks);
    const lastAscii = bytes.findLastIndex((byte) => byte < 0x80);
    return bytes.subarray(0, bytes.lastIndexOf(10) + 1 || lastAscii + 1);
  }
  return Buffer.concat(chunks);
}

/** Whether a file's first bytes are in an encoding that has to be named: not UTF-8, and with no byte order mark. */
export function needsEncoding(head: Buffer): boolean {
  return !markedEncoding(head) && (!isUtf8(head) || head.subarray(0, 100).includes(0));
}

export async function firstLines(head: Buffer, encoding: string | undefined, count: number): Promise<string[]> {
  const name = markedEncoding(head) ?? (encoding || undefined);
  const bytes = head.subarray(0, 1 << 16);
  const text = name ? (await converterFor(name)).decode(bytes, name) : bytes.toString();
  const lines = text.replace(/[\r\n]+$/, '').split(/\r\n?|\n/, count);
  return text === '' ? [] : lines.map((line) => line.slice(0, LONGEST_LINE));
}
