import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ORDERS, ROOT, sandbox } from '../support/sandbox.ts';

const manifest = JSON.parse(fs.readFileSync(join(ROOT, 'package.json'), 'utf8'));
const MINUTES = 60_000;

const ARTIFACT = `
import { type ItemProcessor, ValidationError } from 'stepwell';

enum Limit { Quantity = 1000 }

export default class Shout implements ItemProcessor<Record<string, string>, Record<string, string>> {
  processItem(row: Record<string, string>) {
    if (Number(row.qty) > Limit.Quantity) throw new ValidationError('Too many.');
    return { id: row.order_id, status: row.status.toUpperCase() };
  }
}`;

const PROGRAM = `
import { JobOperator, type ItemReader } from 'stepwell';

export const reader: ItemReader<number> = { readItem: () => 1 };
// @ts-expect-error The types are real ones.
export const wrong: ItemReader<number> = { readItem: () => 'one' };

const operator = new JobOperator();
const names: string[] = await operator.getJobNames();
console.log(names.sort().join());
await operator.close();`;

/** Through a shell, as a user would: on Windows `npm` and `npx` are batch files. */
async function shell(box, line, cwd = box.path('project')) {
  // `npm test` tells its children where the checkout is.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(config_local_prefix|package)/i.test(name));
  const own = { STEPWELL_HOME: box.workspace, NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS };
  const env = { ...Object.fromEntries(inherited), ...own };
  return (await promisify(exec)(line, { cwd, env }).catch((error) => expect.fail(error.message + error.stdout))).stdout;
}

/** Packs a copy with no scripts: npm 10 runs `prepare` whatever it is told, and other tests are using `dist`. */
async function tarball(box) {
  for (const name of [...manifest.files, '.gitignore']) {
    fs.cpSync(join(ROOT, name), box.path(`source/${name}`), { recursive: true });
  }
  box.write('source/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  return box.path(`source/${(await shell(box, 'npm pack --silent', box.path('source'))).trim()}`);
}

async function checkServesApp(box) {
  const args = ['node_modules/stepwell/dist/cli.js', 'ui', '--no-open', '--workspace', box.workspace];
  const server = spawn(process.execPath, args, { cwd: box.path('project'), stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  try {
    const [address] = await once(createInterface(server.stdout), 'line');
    const [, script] = /<script[^>]* src="(.+?)"/.exec(await (await fetch(address)).text());
    const response = await fetch(new URL(script, address));
    expect([response.status, response.headers.get('Content-Type')]).toEqual([200, expect.stringMatching('javascript')]);
    await response.arrayBuffer();
  } finally {
    server.kill();
    await ended;
  }
}

async function checkInstall(box, source) {
  const job = fs.readFileSync(join(ORDERS, 'orders-parallel.xml'), 'utf8');
  const files = {
    'package.json': '{ "type": "module" }',
    'orders.xml': job,
    'shout.xml': job
      .replace('orders-parallel', 'shout')
      .replace(/<processor.*<\/processor>/s, '<processor ref="Shout"/>')
      .replace('fileRanges', 'eachFile'),
    'artifacts/Shout.ts': ARTIFACT,
    'orders.csv': fs.readFileSync(join(ORDERS, 'orders.csv')),
    'in/a.csv': 'order_id,qty,status\n1,2,paid\n2,5000,paid\n',
    'in/b.csv': 'order_id,qty,status\n3,4,open\n',
    'program.ts': PROGRAM,
  };
  for (const [name, content] of Object.entries(files)) box.write(`project/${name}`, content);
  await shell(box, `npm install --prefer-offline --no-audit --no-fund "${source}"`);

  const installed = (name) => box.exists(`project/node_modules/${name}`);
  expect(['electron', 'electron-builder', 'rolldown', 'vite', 'typescript', 'vue'].filter(installed)).toEqual([]);
  for (const [folder, name] of Object.entries({ '.': 'hono', node: 'saxes', hooks: 'sucrase', renderer: 'pinia' })) {
    expect(box.read(`project/node_modules/stepwell/dist/${folder}/THIRD-PARTY-NOTICES.txt`)).toContain(`\n${name} `);
  }

  const run = async (words) => JSON.parse(await shell(box, `npx --no -- stepwell run ${words} --json`));
  await run('orders.xml input=orders.csv output=clean.csv');
  expect(box.bytes('project/clean.csv')).toEqual(fs.readFileSync(join(ORDERS, 'orders.expected.csv')));
  const { steps } = await run('shout.xml "input=in/*.csv" output=loud.csv skips=1');
  expect(steps[0].partitions).toHaveLength(2);
  expect(box.read('project/loud.csv')).toBe('id,status\n1,PAID\n3,OPEN\n');

  await checkServesApp(box);

  const compiler = `node "${join(ROOT, 'node_modules/typescript/bin/tsc')}" --strict --skipDefaultLibCheck`;
  await shell(box, `${compiler} --module nodenext --outDir built program.ts artifacts/Shout.ts`);
  expect((await shell(box, 'node built/program.js')).trim()).toBe('orders-parallel,shout');
}

test('the tarball installs into an empty folder and works there', { timeout: 5 * MINUTES }, async () => {
  const box = sandbox();
  await checkInstall(box, await tarball(box));
});

test('the last commit installs from a git URL and works there', { timeout: 15 * MINUTES }, async ({ skip }) => {
  if (process.env.MODE !== 'git') skip('It installs the build tools and builds: run `npm run test:install`.');
  await checkInstall(sandbox(), `git+${pathToFileURL(ROOT)}`);
});
