import { expect, test } from 'vitest';
import { isAlive, until } from '../../support/sandbox.ts';
import { failureOf, harness } from '../harness.ts';

const ECHO = 'console.log(JSON.stringify(process.argv.slice(2)))';
// Starts a child of its own, and ignores being asked to end.
const STUBBORN = `
  const child = require('node:child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
  if (process.argv[2]) process.on('SIGTERM', () => {});
  console.log(process.pid, child.pid);`;

function command(script, properties = {}, parameters = {}) {
  const lines = [];
  const stop = new AbortController();
  const log = { info: (line) => lines.push(line), warn: (line) => lines.push(`warning: ${line}`) };
  const h = harness(
    { 'script.cjs': script, 'sub/script.cjs': script },
    { log, job: { parameters }, signal: stop.signal },
  );
  const given = { program: process.execPath, ...properties, arguments: `script.cjs ${properties.arguments ?? ''}` };
  return { h, lines, stop, ended: h.create('command', given).then((batchlet) => batchlet.process()) };
}

test('a parameter is one argument whatever it holds', async () => {
  const odd = `two words "quoted" 'too'; $other * \`x\` | y\n\\`;
  const properties = {
    arguments: `$odd --name=$odd "a b $empty" $empty '$odd' $$5 C:\\in\\a.csv "" '>'`,
    'argument.1': `$odd ${odd}`,
    'argument.3': 'last',
  };
  const { lines, ended } = command(ECHO, properties, { odd, empty: '', other: 'no' });
  await ended;
  expect(JSON.parse(lines[0])).toEqual([
    odd,
    `--name=${odd}`,
    'a b ',
    '',
    '$odd',
    '$5',
    'C:\\in\\a.csv',
    '',
    '>',
    `$odd ${odd}`,
    '',
    'last',
  ]);
});

test('output goes to the log, from the given folder and environment', async () => {
  const script = "process.stdout.write(process.cwd() + '\\r\\n' + process.env.GREETING); console.error('careful')";
  const { h, lines, ended } = command(script, { folder: 'sub', 'environment.GREETING': 'héllo' });
  expect(await ended).toBeUndefined();
  expect(lines.sort()).toEqual([h.box.path('sub'), 'héllo', 'warning: careful'].sort());
});

test('a listed exit code becomes the exit status', async () => {
  expect(await command('process.exit(1)', { successCodes: '0, 1' }).ended).toBe('EXIT_1');
});

test.each([
  ["console.error('no such account'); process.exit(3)", {}, /ended with exit code 3\. It said: no such account$/],
  [
    '',
    { program: 'no-such-program --help' },
    /cannot start: there is no such program.*belong in the property "arguments"/,
  ],
  ['', { folder: 'gone' }, /gone: There is no such folder/],
  ['', { arguments: '$missing' }, /job parameter "missing"/],
  ['', { arguments: '"open' }, /never closed/],
  ['', { arguments: 'a > out.txt' }, /no shell to act on >/],
  ['', { 'argument.first': 'a' }, /needs a number/],
  ['setInterval(() => {}, 1000)', { timeout: '0.2' }, /ran past its timeout of 0\.2 s/],
])('%j with %j fails plainly', async (script, properties, message) => {
  expect(await failureOf(command(script, properties).ended)).toMatch(message);
});

test.each(['', 'stubborn'])('Stop ends the %s program and what it started', async (mood) => {
  const { lines, stop, ended } = command(STUBBORN, { arguments: mood });
  const pids = (await until(() => lines[0])).split(' ').map(Number);
  stop.abort();
  await ended;
  await until(() => !pids.some(isAlive));
  expect(pids).toHaveLength(2);
});
