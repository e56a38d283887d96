import { parse } from 'csv-parse/sync';
import type { Preamble, SheetPlace } from '../artifacts/built-in.ts';
import { converterFor } from '../artifacts/files/encodings.ts';
import { safeSheetName } from '../artifacts/formats/excel/addresses.ts';
import { headerLine, typedCell } from '../artifacts/formats/excel/staged-cells.ts';
import { workbookBytes } from '../artifacts/formats/excel/write-workbook.ts';
import { inBlocks, type Pieces } from './saving.ts';

/** How rejected rows are put together so that the reader that rejected them can read them again. */
export interface RejectLayout {
  /** Inputs with equal keys can share a file. */
  key: string;
  /** Where the input's own will not do. */
  extension?: string;
  /** `raws` may be called more than once. */
  write(raws: () => AsyncIterable<string>): Pieces;
}

const JSON_TOKENS = /"(?:[^"\\]|\\.)*"|[[\]{}]/g;
const XML_TOKENS = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<(\/?)([^\s/>!?]+)(?:"[^"]*"|'[^']*'|[^>"'])*>/g;

/** What closes the lists and objects, or the elements, that are open where a document's first record starts. */
function closingOf(text: string): { syntax: 'json' | 'xml'; closing: string } | undefined {
  const open: string[] = [];
  if (/^\s*[[{]/.test(text) && /\[\s*$/.test(text)) {
    for (const [token] of text.matchAll(JSON_TOKENS)) {
      if (token === '[' || token === '{') open.unshift(token === '[' ? ']' : '}');
      else if (token[0] !== '"') open.shift();
    }
    return { syntax: 'json', closing: open.join('') };
  }
  if (!/^\s*<[?!\p{L}_]/u.test(text) || !/>\s*$/.test(text)) return undefined;
  for (const [token, slash, name] of text.matchAll(XML_TOKENS)) {
    if (slash) open.shift();
    else if (name && !token.endsWith('/>')) open.unshift(`</${name}>`);
  }
  return { syntax: 'xml', closing: open.join('') };
}

function textLayout({ names, text, encoding, lineBreak }: Extract<Preamble, { text: string }>): RejectLayout {
  const document = closingOf(text);
  const indent = /[ \t]*$/.exec(text.slice(-100))![0];
  const between = document ? `${document.syntax === 'json' ? ',' : ''}${lineBreak}${indent}` : lineBreak;
  async function* whole(raws: AsyncIterable<string>): AsyncGenerator<string> {
    let before = text;
    for await (const raw of raws) {
      yield before + raw;
      before = between;
    }
    yield document ? lineBreak + document.closing + lineBreak : lineBreak;
  }
  // Titles and dates above the header may differ from file to file. The header itself may not.
  const header =
    document?.closing ??
    (names.length > 0
      ? text
          .trim()
          .split(/[\r\n]/)
          .at(-1)
      : '');
  return {
    key: JSON.stringify([encoding.toLowerCase(), header]),
    async *write(raws) {
      const encoder = (await converterFor(encoding)).getEncoder(encoding, { addBOM: false });
      for await (const block of inBlocks(whole(raws()))) yield encoder.write(block as string)!;
      yield encoder.end() ?? '';
    },
  };
}

/** The table stands where the reader's `sheet` and `range` expect it. A rejected row of a sheet is kept as CSV. */
function sheetLayout(names: readonly string[], { name, top, left, header }: SheetPlace): RejectLayout {
  const margin = '\t'.repeat(left);
  return {
    key: JSON.stringify(names),
    extension: '.xlsx',
    write(raws) {
      async function* staged(): AsyncGenerator<Buffer> {
        yield Buffer.from('\n'.repeat(top - 1) + (header ? margin + headerLine(names) : ''));
        for await (const raw of raws()) {
          const [cells = []]: string[][] = parse(raw);
          yield Buffer.from(`${margin}${cells.map((cell) => typedCell(cell, 'text')).join('')}\n`);
        }
      }
      return workbookBytes([{ name: safeSheetName(name), header: null, staged }]);
    },
  };
}

/** For rows that have no text of their own to go back to: those of Parquet, a query or a user's reader. */
const LINES: RejectLayout = {
  key: '',
  extension: '.jsonl',
  async *write(raws) {
    for await (const raw of raws()) yield `${raw}\n`;
  },
};

export function layoutOf(preamble: Preamble | undefined): RejectLayout {
  if (!preamble) return LINES;
  return 'sheet' in preamble ? sheetLayout(preamble.names, preamble.sheet) : textLayout(preamble);
}
