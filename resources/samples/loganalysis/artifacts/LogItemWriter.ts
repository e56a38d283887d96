import fs from 'node:fs';
import type { ArtifactContext, ItemWriter } from 'stepwell';
import { draftFile } from './files.ts';

/** Appends lines to a draft of the output. Its checkpoint is the draft's size. */
export default class LogItemWriter implements ItemWriter<string, number> {
  private readonly draft: string;
  private file?: fs.promises.FileHandle;
  private size = 0;

  constructor({ job }: ArtifactContext) {
    this.draft = draftFile(job);
  }

  async open(checkpoint: number | null): Promise<void> {
    this.size = checkpoint ?? 0;
    await fs.promises.appendFile(this.draft, '');
    if ((await fs.promises.stat(this.draft)).size < this.size) {
      throw new Error(`${this.draft} has lost lines that were already written. Start a new run.`);
    }
    // After a crash the last chunk comes again, so whatever it left is cut off.
    await fs.promises.truncate(this.draft, this.size);
    this.file = await fs.promises.open(this.draft, 'a');
  }

  async writeItems(lines: string[]): Promise<void> {
    const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''));
    await this.file!.appendFile(bytes);
    this.size += bytes.length;
  }

  async checkpointInfo(): Promise<number> {
    // A checkpoint must never point at bytes that a power cut could take away.
    await this.file!.datasync();
    return this.size;
  }

  async close(): Promise<void> {
    await this.file?.close();
  }
}
