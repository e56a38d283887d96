import { duckdb, miller, python, stepwell } from '../contenders.mjs';
import { converted } from '../inputs.mjs';
import { chunkJob, reader, writer } from '../jobs.mjs';

const layout = 'order_id 10, date 10, customer 20, country 2, total 12';
const allText = (input) => `FROM read_csv('${input}', all_varchar = true)`;
const duckIn = duckdb((input) => `FROM '${input}'`);
const slow = (contender) => ({ ...contender, slow: true });

const FORMATS = [
  {
    name: 'Excel',
    extension: 'xlsx',
    builtIn: 'excel',
    in: [slow(python('pandas', 'convert', 'openpyxl'))],
    out: [slow(python('pandas', 'convert', 'openpyxl'))],
  },
  {
    name: 'JSON Lines',
    extension: 'jsonl',
    builtIn: 'json',
    in: [miller('--ijsonl', '--ocsv', 'cat'), duckIn, python('Polars', 'jsonl-in')],
    out: [miller('--icsv', '--ojsonl', 'cat'), duckdb(allText, '(FORMAT json)'), python('Polars', 'jsonl-out')],
  },
  {
    name: 'JSON array',
    extension: 'json',
    builtIn: 'json',
    in: [duckIn],
    out: [duckdb(allText, '(FORMAT json, ARRAY true)')],
  },
  {
    name: 'XML',
    extension: 'xml',
    builtIn: 'xml',
    in: [slow(python('pandas', 'convert'))],
    out: [slow(python('pandas', 'convert'))],
  },
  {
    name: 'fixed width',
    extension: 'txt',
    builtIn: 'fixedWidth',
    settings: { layout },
    in: [slow(python('pandas', 'convert'))],
    out: [],
  },
  {
    name: 'Parquet',
    extension: 'parquet',
    builtIn: 'parquet',
    in: [duckIn, python('Polars', 'parquet-in')],
    out: [duckdb(allText, '(FORMAT parquet)'), python('Polars', 'parquet-out')],
  },
];

/** Each format to and from CSV, at a fiftieth and at a fifth of the rows. pandas takes minutes over the second. */
export const formats = FORMATS.flatMap(({ name, extension, builtIn, settings, ...peers }) =>
  [50, 5].flatMap((share) => {
    const rows = (all) => all / share;
    const [peersIn, peersOut] = [peers.in, peers.out].map((list) => list.filter((peer) => !peer.slow || share === 50));
    const to = writer(`${builtIn}Writer`, settings);
    const from = reader(`${builtIn}Reader`, settings);
    return [
      {
        name: `${name} in`,
        rows,
        input: (count) => converted(count, extension, to),
        contenders: [stepwell('Stepwell', chunkJob({ from })), ...peersIn],
      },
      {
        name: `${name} out`,
        rows,
        extension,
        input: (count) => converted(count, 'csv', writer('csvWriter')),
        contenders: [stepwell('Stepwell', chunkJob({ to })), ...peersOut],
      },
    ];
  }),
);
