import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';

/** Deflate, with no name, time or system. */
const HEADER = Buffer.from('1f8b08000000000000ff', 'hex');
const EMPTY_LAST_BLOCK = Buffer.from('0300', 'hex');
/** How far back deflate can refer. */
const HISTORY = 1 << 15;
/** Node has four threads for this, and for all other work on files. */
const AT_ONCE = Math.min(availableParallelism(), 4);

const deflate = promisify(deflateRaw);

/**
 * Packs blocks on several cores into one gzip member, as some programs read no more than the first. Each block ends on
 * a byte, and knows the end of the one before. The same blocks give the same bytes on any number of cores.
 */
export async function* gzipped(blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const packing: Promise<Buffer>[] = [];
  let dictionary: Uint8Array | undefined;
  let checksum = 0;
  let length = 0;
  yield HEADER;
  for await (const block of blocks) {
    if (block.length === 0) continue;
    const packed = deflate(block, { dictionary, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 19 });
    // It is awaited later, or not at all if the caller gives up.
    packed.catch(() => {});
    dictionary = block.subarray(-HISTORY);
    checksum = crc32(block, checksum);
    length += block.length;
    if (packing.push(packed) > AT_ONCE) yield packing.shift()!;
  }
  yield* packing;
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(checksum, 0);
  trailer.writeUInt32LE(length % 2 ** 32, 4);
  yield Buffer.concat([EMPTY_LAST_BLOCK, trailer]);
}
