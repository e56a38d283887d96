import fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { MIGRATIONS } from '../../../engine/repository/schema.ts';
import { seal } from '../../../engine/repository/snapshot.ts';
import { SNAPSHOT } from '../../../engine/repository/store.ts';

const IDS = ['JOB_INSTANCE_ID', 'JOB_EXECUTION_ID', 'STEP_EXECUTION_ID', 'LATEST_ATTEMPT'];
const UNIQUE = ['JOB_KEY', 'REQUEST_ID'];

/** Replaces a workspace's history with `count` copies of the one single-step execution in its backup. */
export async function longHistory(backup, workspace, count) {
  const { Database } = await createRequire(import.meta.url)('sql.js')();
  const database = new Database(fs.readFileSync(backup));
  const list = (sql) => database.exec(sql)[0].values.flat();
  for (const table of list("SELECT name FROM sqlite_master WHERE type = 'table'")) {
    const columns = list(`SELECT name FROM pragma_table_info('${table}')`);
    if (table.endsWith('_SEQ')) database.run(`UPDATE ${table} SET ID = ${count}`);
    if (!columns.some((name) => IDS.includes(name))) continue;
    const values = columns.map((name) => (IDS.includes(name) ? 'n' : UNIQUE.includes(name) ? `${name} || n` : name));
    database.run(`WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ${count})
      INSERT INTO ${table} SELECT ${values} FROM copies, ${table}`);
  }

  fs.writeFileSync(join(workspace, SNAPSHOT), seal(database.export(), MIGRATIONS.length));
  database.close();
}
