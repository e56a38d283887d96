import { join } from 'node:path';
import { duckdb, FIXTURES, miller, python, spring, stepwell } from '../contenders.mjs';
import * as inputs from '../inputs.mjs';
import { killedAndResumed, throughApi, throughLibrary } from '../interfaces.mjs';
import { artifact, chunkJob, mapper, ORDERS, PRICED, reader, transform, writer } from '../jobs.mjs';

const SERIAL = join(FIXTURES, 'orders.xml');
const PARALLEL = join(FIXTURES, 'orders-parallel.xml');

/** Told its columns, DuckDB need not sniff, and converts only the two that it computes with. */
function ordersIn(input, qty = 'INTEGER') {
  const types = { qty, price: 'DECIMAL(12, 2)' };
  const names = ['order_id', 'date', 'customer', 'country', 'sku', 'qty', 'price', 'status', 'note'];
  const columns = names.map((name) => `'${name}': '${types[name] ?? 'VARCHAR'}'`);
  return `read_csv('${input}', auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', columns = {${columns}})`;
}

const duckOrders = duckdb((input) => `SELECT ${PRICED} FROM ${ordersIn(input)} WHERE status != 'cancelled'`);
const duckCopy = duckdb((input) => `FROM read_csv('${input}', all_varchar = true)`);
const millerOrders = miller(
  '--csv',
  'filter',
  '$status != "cancelled"',
  'then',
  'put',
  '$total = roundm($qty * $price, 0.01)',
  'then',
  'cut',
  '-o',
  '-f',
  'order_id,date,customer,country,total',
);

const parallel = (parts, by = 'fileRanges') =>
  stepwell('Stepwell, parallel', chunkJob({ ...parts, partition: mapper(by) }));
const usersProcessor = (name) => chunkJob({ process: artifact('processor', `./artifacts/orders.ts#${name}`) });

const FORMULAS = (month, later) =>
  `order_id, upper(customer) as customer, country || '-' || substr(sku, 5, 5) as code, ${month} as month, ${later} as due`;

const LOG = String.raw`^(?<host>\S+) \S+ \S+ \[(?<time>[^\]]+)\] "(?<method>\S+) (?<path>\S+) [^"]*" (?<status>\d+) (?<bytes>\d+)$`;
const LOG_COLUMNS = ['host', 'time', 'method', 'path', 'status', 'bytes'];

export const csv = [
  {
    name: 'orders',
    input: inputs.orders,
    contenders: [
      stepwell('Stepwell, one thread', SERIAL),
      { ...stepwell('Stepwell, parallel', PARALLEL), exact: true },
      stepwell('Stepwell, TypeScript processor', usersProcessor('Pricer')),
      stepwell('Stepwell, async processor', usersProcessor('AsyncPricer')),
      stepwell('Stepwell, Spring XML with stock beans', join(FIXTURES, 'orders-spring.xml')),
      duckOrders,
      python('Polars', 'orders'),
      spring('orders', 10_000),
      spring('orders-parallel', 10_000),
      { ...millerOrders, slow: true },
      { ...python('pandas', 'orders'), slow: true },
    ],
  },
  {
    name: 'orders after kill -9',
    input: inputs.orders,
    contenders: [
      stepwell('Stepwell, unbroken', SERIAL),
      killedAndResumed('Stepwell, one thread, resuming', SERIAL),
      killedAndResumed('Stepwell, parallel, resuming', PARALLEL),
    ],
  },
  {
    name: 'orders by interface',
    input: inputs.orders,
    contenders: [stepwell('Stepwell, command line', SERIAL), throughApi(SERIAL), throughLibrary(SERIAL)],
  },
  {
    name: 'small orders',
    rows: () => 1000,
    input: inputs.orders,
    contenders: [
      stepwell('Stepwell, command line', SERIAL),
      throughApi(SERIAL),
      throughLibrary(SERIAL),
      { name: 'node -e 0', writesNothing: true, command: () => [process.execPath, '-e', '0'] },
      duckOrders,
      python('Polars', 'orders'),
      { ...spring('orders', 10_000), slow: false },
    ],
  },
  { name: 'copy', input: inputs.orders, contenders: [parallel({}), duckCopy, python('Polars', 'copy')] },
  {
    name: '100 columns',
    rows: (rows) => rows / 10,
    input: inputs.wide,
    contenders: [parallel({}), duckCopy, python('Polars', 'copy')],
  },
  {
    name: 'quoted, CRLF, non-Latin',
    input: inputs.quoted,
    contenders: [parallel({ process: ORDERS }), duckOrders, python('Polars', 'orders')],
  },
  {
    name: 'text and date formulas',
    input: inputs.orders,
    contenders: [
      parallel({ process: transform({ select: FORMULAS('month(date)', 'add_days(date, 30)') }) }),
      duckdb((input) => `SELECT ${FORMULAS('month(date::DATE)', 'date::DATE + 30')} FROM ${ordersIn(input)}`),
    ],
  },
  {
    name: '5% rejects',
    input: inputs.flawed,
    contenders: [
      parallel({ process: ORDERS }),
      // It drops the bad rows, where Stepwell keeps each with its line and reason.
      duckdb((input) => {
        const rows = `SELECT * REPLACE (try_cast(qty AS INTEGER) AS qty) FROM ${ordersIn(input, 'VARCHAR')}`;
        return `SELECT ${PRICED} FROM (${rows}) WHERE status != 'cancelled' AND qty IS NOT NULL`;
      }),
    ],
  },
  {
    name: '1,000 files',
    input: inputs.manyFiles,
    contenders: [
      parallel({ process: ORDERS }),
      stepwell('Stepwell, one thread', SERIAL),
      duckOrders,
      python('Polars', 'orders'),
    ],
  },
  {
    name: 'gzip',
    input: inputs.gzipped,
    contenders: [parallel({ process: ORDERS }), duckOrders, python('Polars', 'orders')],
  },
  {
    name: 'log by regex',
    input: inputs.webLog,
    contenders: [
      parallel({ from: reader('lineReader', { pattern: LOG }), to: writer('csvWriter') }),
      duckdb((input) => {
        const lines = `read_csv('${input}', header = false, delim = '\t', quote = '', columns = {'line': 'VARCHAR'})`;
        const pattern = LOG.replaceAll(/\?<\w+>/g, '');
        return `SELECT unnest(regexp_extract(line, '${pattern}', ${JSON.stringify(LOG_COLUMNS).replaceAll('"', "'")})) FROM ${lines}`;
      }),
    ],
  },
];
