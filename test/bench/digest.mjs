import { execFileSync } from 'node:child_process';
import { DuckDBInstance } from '@duckdb/node-api';
import { PYTHON, TABLES } from './contenders.mjs';

function sourceOf(file) {
  if (file.endsWith('.parquet')) return `read_parquet('${file}')`;
  if (/\.jsonl?$/.test(file)) return `read_json('${file}')`;
  if (/\.(xlsx|xml|txt)$/.test(file)) {
    execFileSync(PYTHON, [TABLES, 'pandas', 'to-csv', file, `${file}.csv`]);
    return sourceOf(`${file}.csv`);
  }
  return `read_csv('${file}', all_varchar = true, header = true, delim = ',', quote = '"', escape = '"')`;
}

/** Equal for files that hold the same cells in the same order, however they quote them and spell their numbers. */
export async function digestOf(file) {
  const database = await DuckDBInstance.create();
  const connection = await database.connect();
  const source = sourceOf(file);
  const names = (await connection.runAndReadAll(`FROM ${source} LIMIT 0`)).columnNames();
  const cells = names.map((name) => {
    const text = `replace("${name}"::VARCHAR, ' 00:00:00', '')`;
    return `coalesce(try_cast(${text} AS DECIMAL(18, 4))::VARCHAR, ${text}, '')`;
  });
  const numbered = `SELECT row_number() OVER () AS "#", * FROM ${source}`;
  const sums = await connection.runAndReadAll(`SELECT count(*), sum(hash("#", ${cells})) FROM (${numbered})`);
  connection.closeSync();
  database.closeSync();
  return `${names} ${sums.getRows()[0]}`;
}
