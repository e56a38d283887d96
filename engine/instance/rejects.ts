import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { OutputBuffer } from '../artifacts/files/output-buffer.ts';
import type { Reject } from '../runtime/executions.ts';
import { GrowingFile, makeFolder, syncFolder } from '../storage/disk.ts';
import { stampOf } from '../storage/fingerprint.ts';
import { readInstance, stepFileName } from './commit-log.ts';
import { lanesOf, type SavedStep } from './state.ts';

const FLUSH_AT = 64 * 1024;
const NEWLINE = 10;

export function rejectPath(instanceFolder: string, step: string, partition: number | null): string {
  return join(instanceFolder, 'rejects', `${stepFileName(step)}${partition === null ? '' : `-${partition}`}.jsonl`);
}

/** For a text that is mostly the same as in the reject before. */
function repeatedJson(): (text: string | null) => string {
  let [last, json]: [string | null, string] = [null, 'null'];
  return (text) => (text === last ? json : (json = JSON.stringify((last = text))));
}

/** The committed rejects of a step or partition, a JSON line each. A commit records how many bytes count. */
export class RejectFile {
  private readonly path: string;
  private size: number;
  private syncedSize: number;
  private file: GrowingFile | undefined;
  private readonly buffered = new OutputBuffer();
  private readonly stepJson = repeatedJson();
  private readonly fileJson = repeatedJson();
  private readonly reasonJson = repeatedJson();

  constructor(path: string, size: number) {
    this.path = path;
    this.size = this.syncedSize = size;
  }

  add(rejects: readonly Reject[]): void {
    for (const { step, file, line, reason, raw } of rejects) {
      // A user's reader may give anything as the line.
      const lineJson = Number.isInteger(line) ? line : JSON.stringify(line);
      const place = `"step":${this.stepJson(step)},"file":${this.fileJson(file)},"line":${lineJson}`;
      this.buffered.text(`{${place},"reason":${this.reasonJson(reason)},"raw":${JSON.stringify(raw)}}\n`);
    }
    if (this.buffered.length > FLUSH_AT) this.flush();
  }

  /** Makes durable all that was added before the call, and gives its length. */
  async seal(): Promise<number> {
    this.flush();
    const { size } = this;
    if (size > this.syncedSize) await this.file?.syncInBackground();
    return (this.syncedSize = size);
  }

  close(): void {
    this.file?.close();
    this.file = undefined;
  }

  private flush(): void {
    const { buffered } = this;
    if (buffered.length === 0) return;
    if (!this.file) {
      const folder = dirname(this.path);
      // Another partition may have made it a moment ago, and not yet synced it.
      if (fs.existsSync(folder)) syncFolder(dirname(folder));
      else makeFolder(folder, 0o700);
      this.file = new GrowingFile(this.path, this.size, 0o600);
    }
    this.file.append(buffered.bytes.subarray(0, buffered.length));
    buffered.length = 0;
    this.size = this.file.size;
  }
}

interface Part {
  path: string;
  bytes: number;
  count: number;
}

function partsOf(instanceFolder: string, onlyStep?: string): Part[] {
  return [...readInstance(instanceFolder).steps]
    .filter(([step]) => onlyStep === undefined || step === onlyStep)
    .flatMap(([step, saved]) =>
      lanesOf(saved).map(([partition, { rejectBytes, tally }]) => ({
        path: rejectPath(instanceFolder, step, partition),
        bytes: rejectBytes,
        count: tally.account.rejected,
      })),
    )
    .filter(({ bytes }) => bytes > 0);
}

/** Whether a file of the step's committed rejects is gone or cut short. */
export function hasLostRejects(instanceFolder: string, step: string, saved: SavedStep): boolean {
  return lanesOf(saved).some(
    ([partition, { rejectBytes }]) => (stampOf(rejectPath(instanceFolder, step, partition))?.size ?? 0) < rejectBytes,
  );
}

export function countRejects(instanceFolder: string, step?: string): number {
  return partsOf(instanceFolder, step).reduce((sum, { count }) => sum + count, 0);
}

/** The instance's rejects over all attempts, by step and then in input order. */
export async function* streamRejects(
  instanceFolder: string,
  { step, offset = 0 }: { step?: string; offset?: number } = {},
): AsyncGenerator<Reject> {
  let toPass = offset;
  for (const { path, bytes, count } of partsOf(instanceFolder, step)) {
    if (toPass >= count) {
      toPass -= count;
      continue;
    }
    let rest: Buffer = Buffer.alloc(0);
    for await (const block of fs.createReadStream(path, { end: bytes - 1, highWaterMark: 256 * 1024 })) {
      const lines: Buffer = Buffer.concat([rest, block]);
      let start = 0;
      for (let end = lines.indexOf(NEWLINE); end >= 0; end = lines.indexOf(NEWLINE, (start = end + 1))) {
        if (toPass > 0) toPass--;
        else yield JSON.parse(lines.toString('utf8', start, end));
      }
      rest = lines.subarray(start);
    }
  }
}
