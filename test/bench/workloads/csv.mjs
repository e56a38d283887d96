import { join } from 'node:path';
import { allText, duckCsv, duckdb, duckdbRunning, FIXTURES, miller, pandas, polars, stepwell } from '../contenders.mjs';
import * as inputs from '../inputs.mjs';
import { INTERFACES, killedAndResumed } from '../interfaces.mjs';
import { artifact, chunkJob, mapper, ORDERS, PRICED, PRICED_COLUMNS, reader, transform } from '../jobs.mjs';
import { spring } from '../peers/spring.mjs';

const SERIAL = join(FIXTURES, 'orders.xml');
const PARALLEL = join(FIXTURES, 'orders-parallel.xml');

/** DuckDB converts only the columns that it computes with. */
const ordersIn = (input, types, more) => duckCsv(input, { ...allText(inputs.ORDER_COLUMNS), ...types }, more);
const NUMBERS = { qty: 'INTEGER', price: 'DECIMAL(12, 2)' };

const duckOrders = duckdb((input) => `SELECT ${PRICED} FROM ${ordersIn(input, NUMBERS)} WHERE status != 'cancelled'`);
const duckCopy = (columns) => duckdb((input) => `FROM ${duckCsv(input, allText(columns))}`);

/** Only inputs.orders has line breaks in its cells; elsewhere Spring is spared the search for them. */
export const springOrders = (more) =>
  spring({ from: 'multiline-csv', process: 'orders', columns: PRICED_COLUMNS, ...more });
const springOneLineOrders = (more) => springOrders({ from: 'csv', partitions: 'cores', ...more });

const millerOrders = miller(
  '--csv',
  'filter',
  '$status != "cancelled"',
  'then',
  'put',
  '$total = fmtnum($qty * $price, "%.2f")',
  'then',
  'cut',
  '-o',
  '-f',
  'order_id,date,customer,country,total',
);

const parallel = (parts) => stepwell('Stepwell, parallel', chunkJob({ ...parts, partition: mapper('fileRanges') }));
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
      polars('orders'),
      springOrders(),
      springOrders({ partitions: 'cores' }),
      millerOrders,
      pandas('orders', 10_000_000),
    ],
  },
  {
    name: 'commit intervals',
    input: inputs.orders,
    contenders: [
      stepwell('Stepwell, one thread, ten items a chunk', SERIAL),
      ...[10, 100, 1000, 10_000, 100_000].map((interval) => springOrders({ interval })),
    ],
  },
  {
    name: 'orders after kill -9',
    // A shorter run ends before its first durable commit.
    fewestRows: 5_000_000,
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
    interfaces: Object.keys(INTERFACES),
    contenders: [stepwell('Stepwell', SERIAL)],
  },
  {
    name: 'small orders',
    rows: () => 1000,
    input: inputs.orders,
    interfaces: Object.keys(INTERFACES),
    contenders: [
      stepwell('Stepwell', SERIAL),
      { name: 'node -e 0', writesNothing: true, command: () => [process.execPath, '-e', '0'] },
      duckOrders,
      polars('orders'),
      { ...springOrders(), slow: false },
    ],
  },
  {
    name: 'copy',
    input: inputs.orders,
    contenders: [
      parallel({}),
      duckCopy(inputs.ORDER_COLUMNS),
      polars(),
      spring({ from: 'multiline-csv', columns: inputs.ORDER_COLUMNS, partitions: 'cores' }),
    ],
  },
  {
    name: '100 columns',
    // A tenth of the rows is about as many cells and bytes as the orders have.
    rows: (rows) => Math.max(Math.min(rows, 1000), rows / 10),
    input: inputs.wide,
    contenders: [
      parallel({}),
      duckCopy(inputs.WIDE_COLUMNS),
      polars(),
      // As many cells a commit as the other twins have.
      spring({ columns: inputs.WIDE_COLUMNS, partitions: 'cores', interval: 1000 }),
    ],
  },
  {
    name: 'quoted, CRLF, non-Latin',
    input: inputs.quoted,
    contenders: [parallel({ process: ORDERS }), duckOrders, polars('orders'), springOneLineOrders()],
  },
  {
    name: 'text and date formulas',
    input: inputs.orders,
    contenders: [
      parallel({ process: transform({ select: FORMULAS('month(date)', 'add_days(date, 30)') }) }),
      duckdb((input) => `SELECT ${FORMULAS('month(date)', 'date + 30')} FROM ${ordersIn(input, { date: 'DATE' })}`),
      polars('formulas'),
      springOrders({ process: 'formulas', columns: 'order_id,customer,code,month,due', partitions: 'cores' }),
    ],
  },
  {
    name: '5% rejects',
    input: inputs.flawed,
    // Stepwell keeps each bad row with its line and reason, and Spring Batch with its reason. The others drop it, unless named.
    contenders: [
      parallel({ process: ORDERS }),
      duckdb((input) => {
        const rows = `SELECT * REPLACE (try_cast(qty AS INTEGER) AS qty) FROM ${ordersIn(input, { price: NUMBERS.price })}`;
        return `SELECT ${PRICED} FROM (${rows}) WHERE status != 'cancelled' AND qty IS NOT NULL`;
      }),
      {
        ...duckdbRunning(({ input, output, folder }) => {
          const rows = ordersIn(input, NUMBERS, ', store_rejects = true');
          const kept = `COPY (SELECT ${PRICED} FROM ${rows} WHERE status != 'cancelled') TO '${output}'`;
          return `${kept}; COPY (SELECT line, error_message, csv_line FROM reject_errors) TO '${folder}/rejects.csv'`;
        }),
        name: 'DuckDB, keeping its rejects',
      },
      polars('rejects'),
      springOneLineOrders({ skips: true }),
    ],
  },
  {
    name: '1,000 files',
    rows: (rows) => 1000 * Math.ceil(rows / 1000),
    input: inputs.manyFiles,
    contenders: [
      parallel({ process: ORDERS }),
      stepwell('Stepwell, one thread', SERIAL),
      duckOrders,
      polars('orders'),
      springOneLineOrders(),
    ],
  },
  {
    name: 'gzip',
    input: inputs.gzipped,
    // Neither Stepwell nor Spring Batch can cut a gzip file into partitions.
    contenders: [parallel({ process: ORDERS }), duckOrders, polars('orders'), springOrders()],
  },
  {
    name: 'log by regex',
    input: inputs.webLog,
    contenders: [
      parallel({ from: reader('lineReader', { pattern: LOG }) }),
      duckdb((input) => {
        const lines = `read_csv('${input}', auto_detect = false, header = false, delim = '\t', quote = '', columns = {'line': 'VARCHAR'})`;
        const pattern = LOG.replaceAll(/\?<\w+>/g, '');
        return `SELECT unnest(regexp_extract(line, '${pattern}', ${JSON.stringify(LOG_COLUMNS).replaceAll('"', "'")})) FROM ${lines}`;
      }),
      polars(`log:${LOG}`),
      spring({ from: 'log', pattern: LOG, columns: LOG_COLUMNS, partitions: 'cores' }),
    ],
  },
];
