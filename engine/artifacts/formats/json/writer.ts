import type { Row } from '../../../rows/row.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import type { OutputBuffer } from '../../files/output-buffer.ts';
import type { Encoder } from '../../files/output-format.ts';
import { perShape } from '../lines/cells.ts';
import { copyPlain, Markup, specialBytes } from '../plain-cells.ts';
import type { JsonWriterSettings } from './declarations.ts';
import { copyCompact, JsonRow } from './json-row.ts';
import { isLinesName } from './survey.ts';

const SPECIAL = specialBytes(0x22, 0x5c);
const [OPEN, CLOSE, QUOTE, NULL, SPACE, LINE_FEED] = ['{', '}', '"', 'null', ' ', '\n'].map((text) => new Markup(text));

const keysOf = perShape(({ names }) =>
  names.map((name, index) => new Markup(`${index > 0 ? ',' : ''}${JSON.stringify(name)}:"`)),
);

/** The key before it ends in the opening quote, which most values want. */
function writeValue(row: Row, index: number, out: OutputBuffer): void {
  const kind = row.kind(index);
  const quoted = kind === 'text' || kind === 'date' || kind === 'datetime';
  if (quoted && copyPlain(row, index, SPECIAL, out)) return QUOTE.put(out);
  out.length--;
  if (quoted) return out.text(JSON.stringify(row.text(index)));
  if (kind === 'null') return NULL.put(out);
  if (copyPlain(row, index, SPECIAL, out)) return;
  const json = Buffer.from(row.text(index));
  copyCompact(json, 0, json.length, out);
}

function writeRecord(row: Row, out: OutputBuffer): void {
  // A record that nothing has changed keeps its own keys, their order, and the spelling of its numbers.
  if (row instanceof JsonRow && !row.block.flattened)
    return copyCompact(row.block.window.bytes, row.start, row.end, out);
  const keys = keysOf(row.columns);
  OPEN.put(out);
  for (let index = 0; index < keys.length; index++) {
    keys[index].put(out);
    writeValue(row, index, out);
  }
  CLOSE.put(out);
}

const LINES: Encoder = {
  write(row, out) {
    writeRecord(row, out);
    LINE_FEED.put(out);
  },
};

// Laid out as Spring Batch's JsonFileItemWriter does.
const ARRAY: Encoder = {
  header: '[\n',
  separator: ',\n',
  footer: '\n]\n',
  write(row, out) {
    SPACE.put(out);
    writeRecord(row, out);
  },
};

export function createWriter(settings: JsonWriterSettings, context: BuiltInContext): FileWriter {
  const lines = settings.format ? settings.format === 'lines' : isLinesName(settings.path);
  return new FileWriter(settings, context, { encoder: () => (lines ? LINES : ARRAY) });
}
