import fs from 'node:fs';
import { createRequire } from 'node:module';
import { onTestFinished } from 'vitest';
import { connect } from '../../main/server/connection.ts';
import { sandbox, until } from './sandbox.ts';

export const SIX = 'id\n1\n2\n3\n4\n5\n6\n';

export function jsl(id, body, attributes = '') {
  return `<job id="${id}" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0" ${attributes}>${body}</job>`;
}

export function artifact(role, ref, properties = {}) {
  const list = Object.entries(properties).map(([name, value]) => `<property name="${name}" value="${value}"/>`);
  return `<${role} ref="${ref}"><properties>${list.join('')}</properties></${role}>`;
}

export const given = (name) => `#{jobParameters['${name}']}`;

function copy(id, processor = '') {
  return jsl(
    id,
    `<step id="copy"><chunk item-count="2" skip-limit="${given('skips')}?:0;">
      ${artifact('reader', 'csvReader', { path: given('input') })}${processor}
      ${artifact('writer', 'csvWriter', { path: given('output') })}
      <skippable-exception-classes><include class="DataError"/></skippable-exception-classes>
    </chunk></step>`,
  );
}

/**
 * `copy.xml` copies a CSV file, and `held.xml` does so but waits at row 3 for as long as a file `hold` exists.
 * `task.xml` fails while a file `fail` exists, waits while `hold` does, and ignores Stop while `deaf` does.
 */
export const JOBS = {
  'in.csv': SIX,
  'copy.xml': copy('copy'),
  'held.xml': copy('held', '<processor ref="Hold"/>'),
  'task.xml': jsl('task', `<step id="work">${artifact('batchlet', 'Task', { word: given('word') })}</step>`),
  'artifacts/Hold.mjs': `
    import fs from 'node:fs';
    export default class {
      sideEffects = true;
      constructor(context) { this.signal = context.signal; }
      async processItem(row) {
        if (row.id === '3') fs.writeFileSync('reached', String(process.pid));
        while (row.id === '3' && fs.existsSync('hold') && !this.signal.aborted) await new Promise((go) => setTimeout(go, 10));
        return row;
      }
    }`,
  'artifacts/Task.mjs': `
    import fs from 'node:fs';
    export default class {
      constructor(context) { this.context = context; }
      async process() {
        const { job, step, signal, properties } = this.context;
        console.log('given', JSON.stringify(job.parameters), 'in', process.cwd(), process.env.MARK ?? '');
        step.persistentUserData = { tries: (step.persistentUserData?.tries ?? 0) + 1 };
        fs.writeFileSync('reached', String(process.pid));
        while (fs.existsSync('hold') && (!signal.aborted || fs.existsSync('deaf'))) await new Promise((go) => setTimeout(go, 10));
        if (fs.existsSync('fail')) throw new Error('Told to fail, given ' + Object.values(job.parameters).join());
        return properties.word;
      }
    }`,
};

/** A sandbox with the jobs above. */
export function withJobs(files = {}) {
  const box = sandbox({ ...JOBS, ...files });
  const remove = (name) => fs.rmSync(box.path(name), { force: true, recursive: true });
  /** Waits until a job has come to where it may be held, and gives its runner's process id. */
  async function reached() {
    const pid = await until(() => box.exists('reached') && Number(box.read('reached')));
    remove('reached');
    return pid;
  }
  return { ...box, remove, reached };
}

/** The same, with this process as its workspace's host. */
export async function hosted(files = {}) {
  const box = withJobs(files);
  const connection = await connect(box.workspace);
  const call = (name, input = {}) => connection.call(name, input);
  onTestFinished(async () => {
    for (const executionId of connection.heldRuns()) await call('stop', { executionId, force: true });
    await connection.close();
  });
  const request = (job, parameters, more) => ({ job, parameters, workingFolder: box.folder, ...more });
  const launch = (job, parameters = {}, more = {}) => call('launch', request(job, parameters, more));
  const wait = ({ executionId }) => call('wait', { executionId });
  return {
    ...box,
    connection,
    call,
    launch,
    wait,
    plan: (job, parameters = {}, more = {}) => call('planLaunch', request(job, parameters, more)),
    run: async (...args) => wait(await launch(...args)),
    restart: async (executionId, parameters = {}) => wait(await call('restart', { executionId, parameters })),
  };
}

/** Opens a SQLite file as any other program would, and gives the function that queries it. */
export async function openSqlite(file) {
  const { Database } = await createRequire(import.meta.url)('sql.js')();
  const database = new Database(fs.readFileSync(file));
  onTestFinished(() => database.close());
  return (sql) => database.exec(sql)[0]?.values ?? [];
}
