import { DuckDBInstance } from '@duckdb/node-api';

/** Runs SQL in a plain DuckDB, with none of our reading in between, and gives the last statement's rows. */
export async function duckdb(sql, file = ':memory:') {
  const instance = await DuckDBInstance.create(file);
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
