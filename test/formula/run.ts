import { Transform } from '../../engine/artifacts/processors/transform.ts';
import { DataError, messageOf } from '../../engine/errors.ts';
import { ByteRow } from '../../engine/rows/byte-row.ts';
import { Columns } from '../../engine/rows/columns.ts';
import { ValueRow } from '../../engine/rows/value-row.ts';

export const CLOCK = Date.UTC(2026, 2, 15, 9, 30);

function byteRow(columns, texts, origin) {
  let end = 0;
  const offsets = Int32Array.from(texts.flatMap((text) => [end, (end += Buffer.byteLength(text))]));
  const bytes = Buffer.from(`${texts.join('')}trailing`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = (at) => bytes.toString('utf8', offsets[at], offsets[at + 1]);
  return new ByteRow({ bytes, view, offsets, columns, text, origin: () => origin }, 0);
}

function outcome(transform, row) {
  try {
    return transform.processItem(row).text(0);
  } catch (error) {
    if (error instanceof DataError) return `${error.name}: ${error.message}`;
    throw error;
  }
}

/** A formula as a function of its cells' texts. It runs on both kinds of row, which must agree. */
export async function compiled(formula, names, { spelling = {}, parameters = {} } = {}) {
  const columns = new Columns(names, spelling);
  const transform = new Transform({ select: formula }, {}, { job: { parameters }, clock: CLOCK });
  await transform.open(columns);
  const origin = { file: '/data/march.csv', line: 2, raw: '' };
  return (texts) => {
    const onBytes = outcome(transform, byteRow(columns, texts, origin));
    const onValues = outcome(transform, new ValueRow(columns, texts, origin));
    if (onBytes !== onValues) throw new Error(`${formula} on ${texts}: ${onBytes} from bytes, ${onValues} from text`);
    return onBytes;
  };
}

/** The result's text, or the kind and message of the error that would reject the row. */
export async function evaluate(formula, cells = {}, options = {}) {
  return (await compiled(formula, Object.keys(cells), options))(Object.values(cells));
}

/** The message of the error that stops the step. */
export async function faultOf(formula, cells = { qty: '1', price: '2' }, options = {}) {
  const result = await evaluate(formula, cells, options).catch((error) => error);
  if (typeof result === 'string') throw new Error(`${formula} gave ${result}`);
  return messageOf(result);
}
