import { DuckDBInstance } from '@duckdb/node-api';

const database = await DuckDBInstance.create();
await (await database.connect()).run(process.argv[2]);
