import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { extname } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { PYTHON, TABLES } from './contenders.mjs';

const blocksOf = (file, encoding) => fs.createReadStream(file, { encoding, highWaterMark: 2 ** 20 });

async function checksumOf(blocks) {
  const hash = createHash('sha1');
  for await (const block of blocks) hash.update(block, 'latin1');
  return hash.digest('hex');
}

/** An XML file without its declaration, and without the white space that follows or precedes a tag. */
async function* bareXml(file) {
  const bare = (text) => text.replace(/^<\?xml.*?\?>\s*/, '').replace(/>\s+(?=<|$)/g, '>');
  let rest = '';
  for await (const block of blocksOf(file, 'latin1')) {
    const text = rest + block;
    const cut = text.lastIndexOf('<');
    rest = text.slice(cut);
    yield bare(text.slice(0, cut));
  }
  yield bare(rest);
}

/** Counts the rows of a table and hashes each with its place. `total` is the one number that peers spell differently. */
async function tableDigest(source, setUp = 'SELECT 1') {
  const database = await DuckDBInstance.create();
  const connection = await database.connect();
  try {
    await connection.run(setUp);
    const names = (await connection.runAndReadAll(`FROM ${source} LIMIT 0`)).columnNames();
    const cells = names.map((name) => (name === 'total' ? 'total::DOUBLE' : `coalesce("${name}"::VARCHAR, '')`));
    const numbered = `SELECT row_number() OVER () AS "#", * FROM ${source}`;
    const sums = await connection.runAndReadAll(`SELECT count(*), sum(hash("#", ${cells})) FROM (${numbered})`);
    return `${names} ${sums.getRows()[0]}`;
  } finally {
    connection.closeSync();
    database.closeSync();
  }
}

const csv = (file) => `read_csv('${file}', all_varchar = true, header = true, delim = ',', quote = '"', escape = '"')`;

/** Equal for files that hold the same cells in the same order. A format that is not here must match byte for byte. */
const DIGESTS = {
  '.csv': (file) => tableDigest(csv(file)),
  '.json': (file) => tableDigest(`read_json('${file}', format = 'array')`),
  '.jsonl': (file) => tableDigest(`read_json('${file}', format = 'newline_delimited')`),
  '.parquet': (file) => tableDigest(`read_parquet('${file}')`),
  '.duckdb': (file) => tableDigest('db.priced', `ATTACH '${file}' AS db (READ_ONLY)`),
  '.xml': (file) => checksumOf(bareXml(file)),
  '.xlsx'(file) {
    execFileSync(PYTHON, [TABLES, 'pandas', 'copy', file, `${file}.csv`]);
    return tableDigest(csv(`${file}.csv`));
  },
};

export const DIFFERS = 'DIFFERS';

/**
 * Gives a function that says how another output compares with `reference`. Cells are read only where the bytes
 * differ, and once for each set of bytes.
 */
export function comparingWith(reference) {
  const digests = new Map();
  let expected;

  async function digestOf(file, checksum) {
    if (!digests.has(checksum)) digests.set(checksum, await DIGESTS[extname(file)](file));
    return digests.get(checksum);
  }

  return async (output, { exact = false } = {}) => {
    expected ??= await checksumOf(blocksOf(reference));
    const checksum = await checksumOf(blocksOf(output));
    if (checksum === expected) return 'same bytes';
    if (exact || !DIGESTS[extname(output)]) return DIFFERS;
    return (await digestOf(output, checksum)) === (await digestOf(reference, expected)) ? 'same cells' : DIFFERS;
  };
}
