import type { Row } from '../../../rows/row.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import type { OutputBuffer } from '../../files/output-buffer.ts';
import type { Encoder } from '../../files/output-format.ts';
import { perShape } from '../lines/cells.ts';
import { copyPlain, putMarkup, specialBytes } from '../plain-cells.ts';
import type { JsonWriterSettings } from './declarations.ts';
import { copyCompact, JsonRow } from './json-row.ts';
import { isLinesName } from './survey.ts';

const SPECIAL = specialBytes(0x5c);
const [OPEN, CLOSE, QUOTE, NULL, SPACE, LINE_FEED] = ['{', '}', '"', 'null', ' ', '\n'].map((text) =>
  Buffer.from(text),
);

const keysOf = perShape(({ names }) =>
  names.map((name, index) => Buffer.from(`${index > 0 ? ',' : ''}${JSON.stringify(name)}:`)),
);

function writeValue(row: Row, index: number, out: OutputBuffer): void {
  const kind = row.kind(index);
  if (kind === 'null') return putMarkup(NULL, out);
  if (kind === 'number' || kind === 'boolean' || kind === 'json') {
    if (copyPlain(row, index, SPECIAL, out)) return;
    const json = Buffer.from(row.text(index));
    return copyCompact(json, 0, json.length, out);
  }
  putMarkup(QUOTE, out);
  if (copyPlain(row, index, SPECIAL, out)) return putMarkup(QUOTE, out);
  out.length--;
  out.text(JSON.stringify(row.text(index)));
}

function writeRecord(row: Row, out: OutputBuffer): void {
  // A record that nothing has changed keeps its own keys, their order, and the spelling of its numbers.
  if (row instanceof JsonRow && !row.block.flattened)
    return copyCompact(row.block.window.bytes, row.start, row.end, out);
  const keys = keysOf(row.columns);
  putMarkup(OPEN, out);
  for (let index = 0; index < keys.length; index++) {
    putMarkup(keys[index], out);
    writeValue(row, index, out);
  }
  putMarkup(CLOSE, out);
}

const LINES: Encoder = {
  write(row, out) {
    writeRecord(row, out);
    putMarkup(LINE_FEED, out);
  },
};

// Laid out as Spring Batch's JsonFileItemWriter does.
const ARRAY: Encoder = {
  header: '[\n',
  separator: ',\n',
  footer: '\n]\n',
  write(row, out) {
    putMarkup(SPACE, out);
    writeRecord(row, out);
  },
};

export function createWriter(settings: JsonWriterSettings, context: BuiltInContext): FileWriter {
  const lines = settings.format ? settings.format === 'lines' : isLinesName(settings.path);
  return new FileWriter(settings, context, { encoder: () => (lines ? LINES : ARRAY) });
}
