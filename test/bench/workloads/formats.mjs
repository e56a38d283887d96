import {
  allText,
  duckColumns,
  duckCsv,
  duckdb,
  duckdbRunning,
  miller,
  pandas,
  polars,
  stepwell,
} from '../contenders.mjs';
import { converted } from '../inputs.mjs';
import { artifact, chunkJob, INPUT, mapper, PRICED_COLUMNS, reader, writer } from '../jobs.mjs';
import { spring } from '../peers/spring.mjs';

const TEXT = allText(PRICED_COLUMNS);
/** For the formats that have types, as Stepwell's writers find them. */
const TYPED = { ...TEXT, order_id: 'BIGINT', date: 'DATE', total: 'DOUBLE' };

const fromCsv = (types) => (input) => `FROM ${duckCsv(input, types)}`;
const fromJson = (format) => (input) =>
  `FROM read_json('${input}', format = '${format}', ${duckColumns({ ...TEXT, total: 'DOUBLE' })})`;

const FORMATS = [
  {
    name: 'Excel',
    extension: 'xlsx',
    builtIn: 'excel',
    // A sheet holds 1,048,576.
    rows: (rows) => Math.min(rows, 1_000_000),
    in: [pandas('copy', 1_000_000, 'python_calamine')],
    out: [pandas('copy', 200_000, 'openpyxl', 'python_calamine')],
  },
  {
    name: 'JSON Lines',
    extension: 'jsonl',
    builtIn: 'json',
    isCut: true,
    hasSpringTwin: true,
    in: [duckdb(fromJson('newline_delimited')), polars(), miller('--ijsonl', '--ocsv', 'cat')],
    out: [duckdb(fromCsv(TEXT), '(FORMAT json)'), polars(), miller('--icsv', '--ojsonl', '--infer-none', 'cat')],
  },
  {
    name: 'JSON array',
    extension: 'json',
    builtIn: 'json',
    hasSpringTwin: true,
    // Polars does not stream an array.
    in: [duckdb(fromJson('array')), { ...polars(), mostRows: 10_000_000 }],
    out: [duckdb(fromCsv(TEXT), '(FORMAT json, ARRAY true)'), { ...polars(), mostRows: 10_000_000 }],
  },
  {
    name: 'XML',
    extension: 'xml',
    builtIn: 'xml',
    hasSpringTwin: true,
    in: [pandas('copy', 200_000)],
    out: [pandas('copy', 200_000)],
  },
  {
    name: 'fixed width',
    extension: 'txt',
    builtIn: 'fixedWidth',
    settings: { layout: 'order_id 10, date 10, customer 20, country 2, total 12' },
    isCut: true,
    hasSpringTwin: true,
    in: [pandas('copy', 1_000_000)],
    out: [],
  },
  {
    name: 'Parquet',
    extension: 'parquet',
    builtIn: 'parquet',
    in: [duckdb((input) => `FROM '${input}'`), polars()],
    out: [duckdb(fromCsv(TYPED), '(FORMAT parquet)'), polars()],
  },
  {
    name: 'table',
    extension: 'duckdb',
    builtIn: 'table',
    settings: { table: 'priced' },
    from: artifact('reader', 'sqlReader', { database: INPUT, query: 'select * from priced' }),
    in: [duckdbRunning(({ input, output }) => `ATTACH '${input}' AS db (READ_ONLY); COPY db.priced TO '${output}'`)],
    out: [
      duckdbRunning(
        ({ input, output }) => `ATTACH '${output}' AS db; CREATE TABLE db.priced AS ${fromCsv(TYPED)(input)}`,
      ),
    ],
  },
];

/** Stepwell also runs in parallel, and Spring Batch is partitioned, where a format can be cut between its lines. */
function contendersOf({ isCut, hasSpringTwin }, parts, peers, twin) {
  const parallel = stepwell('Stepwell, parallel', chunkJob({ ...parts, partition: mapper('fileRanges') }));
  return [
    stepwell('Stepwell, one thread', chunkJob(parts)),
    ...(isCut ? [{ ...parallel, exact: true }] : []),
    ...peers,
    ...(hasSpringTwin ? [spring({ ...twin, columns: PRICED_COLUMNS, partitions: isCut ? 'cores' : 1 })] : []),
  ];
}

/** Each format to and from CSV. */
export const formats = FORMATS.flatMap((format) => {
  const { name, extension, builtIn, settings, rows, from = reader(`${builtIn}Reader`, settings) } = format;
  const to = writer(`${builtIn}Writer`, settings);
  return [
    {
      name: `${name} in`,
      rows,
      input: (count) => converted(count, extension, to),
      contenders: contendersOf(format, { from }, format.in, { from: extension }),
    },
    {
      name: `${name} out`,
      rows,
      extension,
      input: (count) => converted(count, 'csv', writer('csvWriter')),
      contenders: contendersOf(format, { to }, format.out, { to: extension }),
    },
  ];
});
