import fs from 'node:fs';
import { join } from 'node:path';
import type { ArtifactRef } from '../../definition/model.ts';
import { DataError, StepwellError } from '../../errors.ts';
import type { BuiltInContext, BuiltInWriter, WriterCheckpoint } from '../built-in.ts';
import type { Batchlet } from '../interfaces.ts';
import { type QueryResult, runQuery } from '../sql/query.ts';
import { ResultShape } from '../sql/result.ts';
import { readTransfer } from '../sql/transfer.ts';
import type { SqlSettings } from './declarations.ts';

/** In megabytes. */
const USUAL_MEMORY = 1024;

/** It keeps no checkpoint: nothing is published until all is done, so after a crash it simply runs again. */
export class SqlBatchlet implements Batchlet {
  private readonly resultFile: string;

  constructor(
    private readonly settings: SqlSettings,
    private readonly writer: Pick<ArtifactRef, 'ref' | 'properties'>,
    private readonly context: BuiltInContext,
  ) {
    this.resultFile = join(context.scratchFolder, 'query-result');
  }

  async process(): Promise<void> {
    const { settings, context } = this;
    try {
      const writer = await context.create<BuiltInWriter>(this.writer.ref, this.writer.properties);
      // Opening shows a target that cannot be replaced, before the long work.
      await writer.open(null, null).finally(() => writer.close());
      const result = await runQuery(settings, context, this.resultFile, USUAL_MEMORY);
      const publications = await writer.assemble([await this.write(result, writer)]);
      context.signal.throwIfAborted();
      for (const input of result.inputs) context.recordInput(input);
      for (const publication of publications) context.recordOutput(publication);
      context.recordRows({ in: result.rowsRead, written: result.rows });
    } finally {
      fs.rmSync(this.resultFile, { force: true });
    }
  }

  private async write({ columns, spelling }: QueryResult, writer: BuiltInWriter): Promise<WriterCheckpoint> {
    const shape = new ResultShape(columns, spelling);
    let written = 0;
    try {
      await writer.open(null, shape.columns);
      for await (const { records } of readTransfer(this.resultFile)) {
        this.context.signal.throwIfAborted();
        await writer.writeItems(records.map((cells, index) => shape.row(cells, 'query result', written + index + 1)));
        writer.mark();
        written += records.length;
      }
      return await writer.seal();
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      const message = `Row ${written + (error.itemIndex ?? 0) + 1} of the query's result: ${error.message}`;
      throw new StepwellError(error.code, message, { place: { file: this.settings.path }, cause: error });
    } finally {
      await writer.close();
    }
  }
}
