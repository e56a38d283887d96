import fs from 'node:fs';
import { ConversionError, StepwellError } from '../../../errors.ts';
import { type CellKind, Columns, type Spelling } from '../../../rows/columns.ts';
import { readDate } from '../../../rows/dates.ts';
import { POINTED, readNumber, readsPoint } from '../../../rows/numbers.ts';
import type { Row } from '../../../rows/row.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import type { Encoder } from '../../files/output-format.ts';
import { SHEET_COLUMNS } from './addresses.ts';
import { FIRST_TAG, STYLES, TAGS } from './cell-styles.ts';
import { unescapeText } from './escapes.ts';
import { momentOf } from './serials.ts';
import { CELL_LENGTH, textCell, typedCell, wholeRows } from './staged-cells.ts';

const AMOUNTS = { '.': /^-?[1-9]\d{0,2}(,\d{3})+\.\d+$/, ',': /^-?(0|[1-9]\d*|[1-9]\d{0,2}(\.\d{3})+),\d+$/ };
const LOCAL_DATE = /^\d\d?([-./])\d\d?\1\d{4}$/;

/** Text that starts with a digit or a sign. It is a number or a date only as far as its file's spelling is settled. */
function spelledCell(text: string, spelling: Spelling): string {
  const { dateOrder, dateFormat } = spelling;
  const decimalMark = readsPoint(spelling) ? '.' : spelling.decimalMark;
  const amount = decimalMark && text.includes(',') && AMOUNTS[decimalMark].test(text);
  const date = (dateOrder ?? dateFormat) && LOCAL_DATE.test(text);
  const canonical = amount ? readNumber(text, spelling) : date ? readDate(text, spelling) : undefined;
  // Where the decimal mark may be a comma, 1.234 may be a thousand and more.
  if (!canonical) return !readsPoint(spelling) && POINTED.test(text) ? textCell(text) : typedCell(text, 'text');
  const cell = typedCell(canonical, 'text');
  return cell[0] === TAGS.literal ? textCell(text) : cell;
}

/** A cell that has a kind is written as that kind where it can be, and text is left as text. */
export function keptCell(text: string, kind: CellKind): string {
  return kind === 'text' ? textCell(text) : typedCell(text, kind);
}

export function stagingEncoder({ names }: Columns): Encoder {
  if (names.length > SHEET_COLUMNS) {
    throw new StepwellError(
      'limit',
      `The rows have ${names.length} columns, and a sheet holds ${SHEET_COLUMNS}. Select fewer.`,
    );
  }
  return {
    write(row, out) {
      const { kinds } = row.columns;
      let line = '';
      for (let index = 0; index < names.length; index++) {
        const text = row.text(index);
        const kind = row.kind(index);
        if (text.length > CELL_LENGTH) {
          throw new ConversionError(
            `The value in column "${names[index]}" has ${text.length} characters, and a cell holds ${CELL_LENGTH}. ` +
              'Shorten it in a transform, or write another format.',
          );
        }
        const untyped = kind === 'text' && kinds[index] !== 'text' && text.charCodeAt(0) <= 0x39;
        line += untyped ? spelledCell(text, row.spelling(index)) : keptCell(text, kind);
      }
      out.text(`${line}\n`);
    },
  };
}

function valueOf(cell: string): [string, CellKind] {
  if (cell === '') return ['', 'null'];
  const [tag, content] = [cell[0], cell.slice(1)];
  if (tag === TAGS.boolean) return [String(content === '1'), 'boolean'];
  if (tag === TAGS.date) return [momentOf(Number(content), false, false)!, 'date'];
  if (tag === TAGS.seconds || tag === TAGS.milliseconds) return [momentOf(Number(content), false, true)!, 'datetime'];
  return STYLES[cell.charCodeAt(0) - FIRST_TAG].type === 'number'
    ? [content, 'number']
    : [unescapeText(content), 'text'];
}

/** Staged rows as rows again, which the encoder would write the same way. */
export async function* readStaged(path: string, { names }: Columns, start = 0): AsyncGenerator<Row[]> {
  const columns = new Columns(
    names,
    {},
    names.map(() => 'text'),
  );
  for await (const piece of wholeRows(fs.createReadStream(path, { start }))) {
    const rows = piece
      .toString()
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split('\t').map(valueOf));
    yield rows.map(
      (cells) =>
        new ValueRow(
          columns,
          cells.map(([text]) => text),
          null,
          cells.map(([, kind]) => kind),
        ),
    );
  }
}
