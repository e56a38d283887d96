import * as jsl from '../../conformance/jsl.ts';
import { artifact } from '../../support/hosted.ts';

const { chunk, classes, partition, step, tag } = jsl;
const inData = (values) => ({ ...values, path: `disk/data/${values.path}` });

/** Nine rows: the third and eighth are ragged, and the fifth is filtered. */
const INPUT = `id,region,n\n${[1, 2, 3, 4, 5, 6, 7, 8, 9]
  .map((id) => `${id},${id % 2 ? 'north' : 'süd'},${id}0${id % 5 === 3 ? ',extra' : ''}\n`)
  .join('')}`;

export const ARTIFACTS = {
  // A chunk listener makes each commit durable at once.
  'artifacts/Each.mjs': 'export default class { afterChunk() {} }',
  // Long enough for a grouped commit to fall due.
  'artifacts/Pause.mjs': `export default class {
    async processItem(row) {
      if (process.env.STEPWELL_TEST_PLAN && row.id % 3 === 1) await new Promise((go) => setTimeout(go, 280));
      return row.id === '5' ? null : row;
    }
  }`,
  // A writer as the manual advises. Its bulky user data makes the journal of commits compact itself.
  'artifacts/Own.mjs': `import fs from 'node:fs';
    export default class {
      constructor({ step }) { this.step = step; }
      open(size) {
        this.file = fs.openSync('disk/data/own.txt', fs.constants.O_RDWR | fs.constants.O_CREAT);
        fs.ftruncateSync(this.file, (this.size = size ?? 0));
        const folder = fs.openSync('disk/data', 'r');
        fs.fsyncSync(folder);
        fs.closeSync(folder);
      }
      writeItems(rows) {
        const bytes = Buffer.from(rows.map(({ id }) => id + '\\n').join(''));
        this.size += fs.writeSync(this.file, bytes, 0, bytes.length, this.size);
        this.step.persistentUserData = 'x'.repeat(150_000);
      }
      checkpointInfo() { fs.fsyncSync(this.file); return this.size; }
    }`,
};

const TRANSFORM = artifact('processor', 'transform', { where: 'id != 5', select: 'id, region, n * 2 as n' });
const EACH = jsl.listeners(artifact('listener', 'Each'));
const RANGES = partition(artifact('mapper', 'fileRanges', { partitions: '2' }));
const to = (ref, values) => artifact('writer', ref, inData(values));
const csv = (path) => to('csvWriter', { path });

function copy(head, writer, { before = EACH, processor = TRANSFORM, after = '' } = {}) {
  const reader = artifact('reader', 'csvReader', inData({ path: 'in.csv' }));
  const work = chunk({ 'item-count': 3 }, reader, processor, writer, classes('skippable', 'DataError'));
  return step(head, before, work, after);
}

const split = (...steps) => tag('split', { id: 'both' }, ...steps.map((one, at) => tag('flow', { id: `f${at}` }, one)));
const sheet = (name) => to('excelWriter', { path: 'out.xlsx', sheet: name });
const table = (name) => to('tableWriter', { path: 'out.duckdb', table: name });
const OLD = 'last night\n';

function job(body, old = [], more = {}) {
  const files = { 'in.csv': INPUT, ...Object.fromEntries(old.map((name) => [name, OLD])) };
  return { xml: tag('job', { id: 'j' }, ...[body].flat()), files, ...more };
}

const one = (ref, values, options) => job(copy('copy', to(ref, values), options), [values.path]);

/** `files` are in the data folder beforehand. `unfinished` tells a state that an output may rightly pass through. */
export const JOBS = {
  serial: one('csvWriter', { path: 'out.csv' }),
  grouped: one('csvWriter', { path: 'out.csv' }, { before: '', processor: artifact('processor', 'Pause') }),
  'in place': job(copy('copy', csv('in.csv'))),
  partitioned: one('csvWriter', { path: 'out.csv' }, { after: RANGES }),
  split: job(split(copy('a', csv('a.csv'), { before: '' }), copy('b', csv('new/b.csv'), { before: '' })), ['a.csv']),
  gzip: one('csvWriter', { path: 'out.csv.gz' }, { before: '' }),
  'file per value': job(copy('copy', csv('{region}.csv'), { before: '' }), ['north.csv']),
  workbook: job([copy('a>b', sheet('A'), { before: '' }), copy('b', sheet('B'), { before: '' })], [], {
    unfinished: (bytes) => bytes.length > 22 && bytes.readUInt32LE(bytes.length - 22) === 0x06054b50,
  }),
  'own writer': job(copy('copy', artifact('writer', 'Own'), { before: '' }), [], { unfinished: () => true }),
  json: one('jsonWriter', { path: 'out.json' }, { after: RANGES }),
  xml: one('xmlWriter', { path: 'out.xml', encoding: 'utf-16' }),
  'fixed width': one('fixedWidthWriter', { path: 'out.txt', layout: 'id 3, region 8, n 5' }),
  lines: one('lineWriter', { path: 'out.txt', template: '{id}: {n}', footerText: 'end' }),
  parquet: one('parquetWriter', { path: 'out.parquet' }, { before: '' }),
  table: job([copy('a>b', table('a'), { before: '' }), copy('b', table('b'), { before: '' })], [], {
    unfinished: () => true,
  }),
};
