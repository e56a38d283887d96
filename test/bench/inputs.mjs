import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { FIXTURES } from './contenders.mjs';
import { commandLine, launchOf } from './interfaces.mjs';
import { chunkJob, PRICED, transform } from './jobs.mjs';

export const FOLDER = process.env.BENCH_FOLDER ?? join(tmpdir(), 'stepwell-bench');

/** Inputs are seeded, so one that an earlier run made is used again. */
async function made(name, make) {
  const path = join(FOLDER, name);
  if (!fs.existsSync(path)) {
    const draft = join(FOLDER, `draft-${name}`);
    fs.mkdirSync(FOLDER, { recursive: true });
    fs.rmSync(draft, { recursive: true, force: true });
    await make(draft);
    fs.renameSync(draft, path);
  }
  return path;
}

let state = 1;
const below = (limit) => Math.floor(((state = (Math.imul(state, 1103515245) + 12345) >>> 0) / 2 ** 32) * limit);
const pick = (values) => values[below(values.length)];
const two = (number) => String(number).padStart(2, '0');

function writeLines(path, header, count, lineOf) {
  const descriptor = fs.openSync(path, 'w');
  let text = header;
  for (let id = 1; id <= count; id++) {
    text += lineOf(id);
    if (text.length < 1e6) continue;
    fs.writeSync(descriptor, text);
    text = '';
  }
  fs.writeSync(descriptor, text);
  fs.closeSync(descriptor);
}

function generated(name, header, count, lineOf) {
  state = 1;
  return made(name, (path) => writeLines(path, header, count, lineOf));
}

export const ORDER_COLUMNS = ['order_id', 'date', 'customer', 'country', 'sku', 'qty', 'price', 'status', 'note'];
export const WIDE_COLUMNS = Array.from({ length: 100 }, (_, index) => `c${index}`);

function orderCells(id, customers, qty = 1 + below(20)) {
  const date = `2026-${two(1 + below(12))}-${two(1 + below(28))}`;
  const price = (below(50_000) / 100).toFixed(2);
  const status = pick(['paid', 'paid', 'paid', 'open', 'cancelled']);
  return [
    id,
    date,
    pick(customers),
    pick(['DE', 'US', 'CN']),
    `SKU-${below(99_999)}`,
    qty,
    price,
    status,
    pick(['', 'before noon']),
  ];
}

const LATIN = ['Ada Lovelace', 'Grace Hopper', '"Smith, John"', 'Li Wei'];
const OTHER = ['Ольга Петрова', '王芳', '山田 太郎', 'Ελένη, Αθήνα', 'Ана ""Нова""'];

export const orders = (rows) =>
  made(`orders-${rows}.csv`, (path) =>
    execFileSync(process.execPath, [join(FIXTURES, 'make-orders.mjs'), String(rows), path]),
  );

export const gzipped = (rows) =>
  made(`orders-${rows}.csv.gz`, async (path) =>
    pipeline(fs.createReadStream(await orders(rows)), createGzip(), fs.createWriteStream(path)),
  );

export function wide(rows) {
  const cell = (_, index) => (index % 3 ? below(100_000) : pick(['north', 'south', 'east', '']));
  return generated(`wide-${rows}.csv`, `${WIDE_COLUMNS}\n`, rows, () => `${WIDE_COLUMNS.map(cell)}\n`);
}

export function quoted(rows) {
  const line = (cells) => `${cells.map((cell) => `"${cell}"`)}\r\n`;
  return generated(`quoted-${rows}.csv`, line(ORDER_COLUMNS), rows, (id) => line(orderCells(id, OTHER)));
}

export const flawed = (rows) =>
  generated(
    `flawed-${rows}.csv`,
    `${ORDER_COLUMNS}\n`,
    rows,
    (id) => `${orderCells(id, LATIN, below(20) ? undefined : 'several')}\n`,
  );

export async function manyFiles(rows) {
  const folder = await made(`files-${rows}`, (path) => {
    state = 1;
    fs.mkdirSync(path);
    const each = rows / 1000;
    for (let file = 0; file < 1000; file++) {
      writeLines(
        join(path, `${1000 + file}.csv`),
        `${ORDER_COLUMNS}\n`,
        each,
        (id) => `${orderCells(file * each + id, LATIN)}\n`,
      );
    }
  });
  return join(folder, '*.csv');
}

export const webLog = (rows) =>
  generated(`web-${rows}.log`, '', rows, () => {
    const time = `${two(1 + below(28))}/Mar/2026:${two(below(24))}:${two(below(60))}:${two(below(60))} +0000`;
    const request = `${pick(['GET', 'GET', 'POST'])} /shop/item/${below(9999)} HTTP/1.1`;
    return `192.0.2.${below(255)} - - [${time}] "${request}" ${pick([200, 200, 200, 404, 500])} ${below(90_000)}\n`;
  });

/** Five columns of priced orders, in the format that `to` writes. */
export function converted(rows, extension, to) {
  return made(`priced-${rows}.${extension}`, async (path) => {
    const folder = fs.mkdtempSync(join(FOLDER, 'run-'));
    const job = chunkJob({ process: transform({ select: PRICED }), to });
    const [program, ...args] = commandLine(launchOf(job, { input: await orders(rows), output: path, folder }));
    execFileSync(program, args, { stdio: 'pipe' });
    fs.rmSync(folder, { recursive: true });
  });
}
