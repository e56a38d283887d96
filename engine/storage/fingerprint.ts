import fs from 'node:fs';
import { crc32 } from 'node:zlib';

/** What a glance tells about a file. An equal stamp is taken as equal content. */
export interface FileStamp {
  size: number;
  modified: string;
  inode: string;
}

/** The file's stamp, or null if there is no such file. */
export function stampOf(path: string): FileStamp | null {
  const stats = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats ? { size: Number(stats.size), modified: String(stats.mtimeNs), inode: String(stats.ino) } : null;
}

export function sameStamp(a: FileStamp | null, b: FileStamp | null): boolean {
  return a?.size === b?.size && a?.modified === b?.modified && a?.inode === b?.inode;
}

/** CRC-32 of a file, or of its first `length` bytes, read without blocking the thread. */
export async function checksumOf(path: string, length = Infinity): Promise<number> {
  const file = await fs.promises.open(path);
  try {
    const block = Buffer.allocUnsafe(Math.min(1 << 20, length));
    let checksum = 0;
    for (let done = 0; done < length;) {
      const { bytesRead } = await file.read(block, 0, Math.min(block.length, length - done), done);
      if (bytesRead === 0) break;
      checksum = crc32(block.subarray(0, bytesRead), checksum);
      done += bytesRead;
    }
    return checksum;
  } finally {
    await file.close();
  }
}
