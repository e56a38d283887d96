import fs from 'node:fs';
import type { Columns } from '../../../rows/columns.ts';
import type { Row } from '../../../rows/row.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import type { OutputFormat } from '../../files/output-format.ts';
import { extensionOf } from '../by-extension.ts';
import { CellText } from './cell-text.ts';
import { spelledOut } from './dialect.ts';
import { CsvEncoder } from './encoder.ts';
import type { CsvWriterSettings } from './properties.ts';
import { padded, RECORD_HEAD, Scanner } from './scanner.ts';

async function* readBack(path: string, columns: Columns, start: number, delimiter: string): AsyncGenerator<Row[]> {
  const scanner = new Scanner({ delimiter, spaced: false, quote: '"', comment: '' });
  let rest: Buffer = Buffer.alloc(0);
  for await (const block of fs.createReadStream(path, { start, highWaterMark: 1 << 18 })) {
    const bytes = padded(Buffer.concat([rest, block]));
    const text = new CellText(bytes, '"');
    const rows: Row[] = [];
    let used = 0;
    for (scanner.load(bytes, false); used < bytes.length; scanner.length = 0) {
      const next = scanner.scan(used);
      if (next < 0) break;
      rows.push(
        new ValueRow(
          columns,
          columns.names.map((_, cell) => text.at(scanner.offsets, RECORD_HEAD + 2 * cell)),
          null,
        ),
      );
      used = next;
    }
    rest = bytes.subarray(used);
    yield rows;
  }
}

export function csvOutput(settings: CsvWriterSettings): OutputFormat {
  const tabbed = ['tsv', 'tab'].includes(extensionOf(settings.path));
  const delimiter = spelledOut(settings.delimiter ?? '') || (tabbed ? '\t' : ',');
  return {
    encoder: (columns) => new CsvEncoder(columns, { ...settings, delimiter }),
    table: { readBack: (path, columns, start) => readBack(path, columns, start, delimiter) },
  };
}
