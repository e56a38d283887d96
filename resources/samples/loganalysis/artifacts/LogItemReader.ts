import fs from 'node:fs';
import { createInterface } from 'node:readline';
import type { ArtifactContext, ItemReader } from 'stepwell';
import { inputFile } from './files.ts';

export interface LogLine {
  number: number;
  text: string;
}

/** Reads the log line by line. Its checkpoint is the number of lines read. */
export default class LogItemReader implements ItemReader<LogLine, number> {
  private readonly file: string;
  private stream?: fs.ReadStream;
  private lines!: AsyncIterator<string>;
  private linesRead = 0;

  constructor({ job }: ArtifactContext) {
    this.file = inputFile(job);
  }

  async open(checkpoint: number | null): Promise<void> {
    this.stream = (await fs.promises.open(this.file)).createReadStream();
    this.lines = createInterface({ input: this.stream, crlfDelay: Infinity })[Symbol.asyncIterator]();
    for (this.linesRead = 0; this.linesRead < (checkpoint ?? 0);) {
      if (!(await this.readItem()))
        throw new Error(`${this.file} is shorter than when this run began. Start a new run.`);
    }
  }

  async readItem(): Promise<LogLine | null> {
    const line = await this.lines.next();
    return line.done ? null : { number: ++this.linesRead, text: line.value };
  }

  checkpointInfo(): number {
    return this.linesRead;
  }

  close(): void {
    this.stream?.destroy();
  }
}
