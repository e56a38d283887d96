import { describe, expect, test } from 'vitest';
import { batchlet, chunk, flow, partition, plan, split, step, tag } from '../conformance/jsl.ts';
import { commandsHere } from '../support/commands.ts';
import { isAlive, until } from '../support/sandbox.ts';

const job = (...body) => tag('job', { id: 'j' }, ...body);
const task = (ref = 'Task') => batchlet().replace('"Script"', `"${ref}"`);
const taskClass = (body) =>
  `import fs from 'node:fs';\nexport default class {\n  async process() {\n    ${body}\n  }\n}\n`;

async function runTask(source, files = {}, ref = 'Task') {
  const box = commandsHere({ 'j.xml': job(step('a', task(ref))), 'artifacts/Task.ts': source, ...files });
  return { box, ...(await box.json('run', 'j.xml')) };
}

describe("a user's module", () => {
  test('is TypeScript with no build step, imports its neighbours and stepwell, and an edit counts at the next run', async () => {
    const source = `import { type ArtifactContext, type Batchlet, DataError } from 'stepwell';
      import { word } from '../lib/word.js';
      import { other } from '../lib/other';
      enum Size { Small = 'S' }
      export class Named implements Batchlet {
        constructor(private readonly context: ArtifactContext) {}
        process(): string { this.context.log.info('hello'); return [word, other, Size.Small, DataError.name].join(' '); }
      }`;
    const lib = { 'lib/word.ts': `export const word: string = 'one';`, 'lib/other.ts': `export const other = '@x';` };
    const { box, body } = await runTask(source, lib, './artifacts/Task.ts#Named');
    expect(body.steps[0].exitStatus).toBe('one @x S DataError');
    expect((await box.stepwell('log', '1')).stdout).toContain('[a] hello');
    box.write('lib/word.ts', `export const word = 'two';`);
    expect((await box.json('run', 'j.xml')).body.steps[0].exitStatus).toBe('two @x S DataError');
  });

  test('in TypeScript loads after one in plain JavaScript, which may import it too', async () => {
    const box = commandsHere({
      'j.xml': job(step('a>b', task('Plain')), step('b', task('Lazy'))),
      'artifacts/Plain.js': taskClass('return typeof fs.statSync;'),
      'artifacts/Lazy.js': taskClass(`return (await import('./word')).word;`),
      'artifacts/word.ts': `export const word: string = 'typed';`,
    });
    const { steps } = (await box.json('run', 'j.xml')).body;
    expect(steps.map(({ exitStatus }) => exitStatus)).toEqual(['function', 'typed']);
  });

  test.each([
    [
      'an error',
      `type A = {\n  a: 1 };\n${taskClass('throw new RangeError("too far");')}`,
      /Task\.ts, line 6: RangeError: too far/,
    ],
    ['a syntax error', taskClass('const = 1;'), /Task\.ts, line 4: /],
    [
      'a namespace',
      `namespace N { export const a = 1; }\n${taskClass('')}`,
      /Task\.ts, line 1: Namespaces are not supported/,
    ],
    [
      'a decorator',
      `const d = () => {};\n@d\nexport default class { process() {} }`,
      /Task\.ts, line 2: Decorators are not/,
    ],
    ['a thrown string', taskClass('throw "oops";'), /threw 'oops', which is not an Error/],
    ['no class', 'export const process = () => {};', /Task\.ts: The artifact must be a class/],
    ['no method', 'export default class { run() {} }', /j\.xml, line 1: The batchlet "Task" has no process\(\) method/],
    ['a missing import', `import './gone.ts';\n${taskClass('')}`, /gone\.ts/],
  ])('with %s fails its step, and the message says where', async (_, source, message) => {
    const { code, body } = await runTask(source);
    expect([code, body.steps[0].status, body.interrupted]).toEqual([1, 'FAILED', false]);
    expect(body.failures.map((failure) => failure.message)).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    [
      'checkpointInfo() { return { at: () => 1 }; }',
      '',
      /The checkpoint of the reader "Part" cannot be stored \(at \.at\)/,
    ],
    ['', 'processItem(item) { item + 1; }', /The processor "Part" returned nothing/],
  ])('cannot lose its place or its rows by a slip', async (checkpoint, process, message) => {
    const source = `export default class { n = 0; readItem() { return this.n++ ? null : 1; } writeItems() {}
      ${checkpoint} ${process || 'processItem(item) { return item; }'} }`;
    const parts = ['reader', 'processor', 'writer'].map((role) => tag(role, { ref: 'Part' }));
    const skipAll = tag('skippable-exception-classes', {}, tag('include', { class: 'java.lang.Exception' }));
    const box = commandsHere({ 'j.xml': job(step('a', chunk({}, ...parts, skipAll))), 'artifacts/Part.ts': source });
    expect((await box.json('run', 'j.xml')).body.failures[0].message).toMatch(message);
  });
});

const PLACES = {
  'the main thread': step('a', task()),
  'a partition in a split': split('s', flow('f', step('a', task(), partition(plan([{}]))))),
};

describe.each(Object.keys(PLACES))('on %s', (place) => {
  const once = (body) =>
    taskClass(`if (fs.existsSync('seen')) return; fs.writeFileSync('seen', String(process.pid)); ${body}`);
  const boxWith = (body) => commandsHere({ 'j.xml': job(PLACES[place]), 'artifacts/Task.ts': once(body) });

  test.each([
    ['calls process.exit', 'process.exit(0);', /Task\.ts, line 4: An artifact called process\.exit\(0\)/],
    ['leaves a promise rejected', 'void Promise.reject(new Error("lost"));', /left a promise rejected: .*line 4: lost/],
    [
      'throws in a timer',
      'await new Promise(() => setTimeout(() => { throw new Error("late"); }));',
      /outside any call.*late/,
    ],
    ['never settles', 'await new Promise(() => {});', /a promise that can never settle/],
    ['runs out of memory', 'for (const all = []; ; ) all.push({ text: String(all.length) });', /ran out of memory/],
  ])('an artifact that %s fails its own execution, which then resumes', async (_, body, message) => {
    const box = boxWith(body);
    const { code, stdout } = await box.start(['run', 'j.xml', '--json'], { NODE_OPTIONS: '--max-old-space-size=64' })
      .ended;
    const { status, steps, failures } = JSON.parse(stdout);
    expect([code, status, steps[0].status]).toEqual([1, 'FAILED', 'FAILED']);
    expect(failures[0].message).toMatch(message);
    expect((await box.json('restart', '1')).body.status).toBe('COMPLETED');
  });

  test('an artifact that ignores Stop can be forced to end', async () => {
    const box = boxWith('for (;;);');
    const running = box.start(['run', 'j.xml', '--json']);
    await until(() => box.exists('seen'));
    await box.json('stop', '1', '--force');
    expect(JSON.parse((await running.ended).stdout).status).toBe('STOPPED');
    expect((await box.json('restart', '1')).body.status).toBe('COMPLETED');
  });

  test('a stuck runner, and the command that it started, die with their host', async () => {
    const box = boxWith(`const { spawn } = await import('node:child_process');
      const { pid } = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
      fs.writeFileSync('child.new', String(pid)); fs.renameSync('child.new', 'child'); for (;;);`);
    const { child } = box.start(['run', 'j.xml']);
    await until(() => box.exists('child'));
    const pids = ['seen', 'child'].map((name) => Number(box.read(name)));
    expect(pids.map(isAlive)).toEqual([true, true]);
    child.kill('SIGKILL');
    await until(() => !pids.some(isAlive));
    expect((await box.json('show', '1')).body).toMatchObject({ status: 'FAILED', interrupted: true });
  });
});
