import { crc32 } from 'node:zlib';
import { StepwellError } from '../../errors.ts';
import { checksumOf, sameStamp, stampOf } from '../../storage/fingerprint.ts';
import type { InputState } from '../built-in.ts';

export type InputChange = 'none' | 'past-checkpoint' | 'consumed' | 'missing';

async function startsAsBefore(path: string, consumed: NonNullable<InputState['consumed']>): Promise<boolean> {
  const { openText } = await import('./text-stream.ts');
  const text = await openText(path, consumed.encoding);
  try {
    const block = Buffer.allocUnsafe(1 << 20);
    let checksum = 0;
    for (let left = consumed.bytes; left > 0; left -= block.length) {
      const part = block.subarray(0, Math.min(left, block.length));
      if ((await text.read(part)) < part.length) return false;
      checksum = crc32(part, checksum);
      // The host asks, and must not be held up by a large file.
      await new Promise(setImmediate);
    }
    return checksum === consumed.checksum;
  } catch (error) {
    // Text that can no longer be unpacked or decoded is not what was read.
    if (error instanceof StepwellError) return false;
    throw error;
  } finally {
    await text.close();
  }
}

/** How a file differs from what a checkpoint knew of it. */
export async function inputChange({ path, stamp, checksum, consumed }: InputState): Promise<InputChange> {
  const now = stampOf(path);
  if (!now) return 'missing';
  if (sameStamp(now, stamp)) return 'none';
  if (checksum !== undefined && now.size === stamp.size && (await checksumOf(path)) === checksum) return 'none';
  return consumed && (await startsAsBefore(path, consumed)) ? 'past-checkpoint' : 'consumed';
}
