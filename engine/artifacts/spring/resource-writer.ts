import fs from 'node:fs';
import { StepwellError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import type { BuiltInWriter, Publication, WriterCheckpoint } from '../built-in.ts';
import type { Awaitable } from '../interfaces.ts';

/** What all of Spring's file writers take. */
export interface WriterValues {
  encoding?: string;
  shouldDeleteIfEmpty?: boolean;
  shouldDeleteIfExists?: boolean;
  overwriteOutput?: boolean;
  appendAllowed?: boolean;
}

/** A built-in writer, with Spring's rules for a target that exists and for an output that is empty. */
export class ResourceWriter implements BuiltInWriter {
  constructor(
    private readonly path: string,
    private readonly rules: WriterValues,
    private readonly writer: BuiltInWriter,
  ) {}

  async open(checkpoint: WriterCheckpoint | null, columns: Columns | null): Promise<void> {
    const { shouldDeleteIfExists = true, overwriteOutput = true, appendAllowed } = this.rules;
    if (!(shouldDeleteIfExists && overwriteOutput) && !appendAllowed && fs.existsSync(this.path)) {
      const message =
        'This file exists, and the writer is set not to replace it. Move it away, or choose another name.';
      throw new StepwellError('file-error', message, { place: { file: this.path } });
    }
    await this.writer.open(checkpoint, columns);
  }

  writeItems(items: readonly unknown[]): Awaitable<void> {
    return this.writer.writeItems(items);
  }

  mark(): void {
    this.writer.mark();
  }

  rewind(): void {
    this.writer.rewind();
  }

  seal(): Promise<WriterCheckpoint> {
    return this.writer.seal();
  }

  close(): Awaitable<void> {
    return this.writer.close();
  }

  async assemble(pieces: WriterCheckpoint[]): Promise<Publication[]> {
    const outputs = await this.writer.assemble(pieces);
    if (!this.rules.shouldDeleteIfEmpty || outputs.some(({ rows }) => rows !== 0)) return outputs;
    // The complete output is no file at all. What earlier runs appended is not this run's to remove.
    for (const { target } of this.rules.appendAllowed ? [] : outputs) fs.rmSync(target, { force: true });
    return [];
  }
}
