import fs from 'node:fs';
import { EOL } from 'node:os';
import { expect, test } from 'vitest';
import { compileFormat } from '../../../engine/artifacts/spring/java-format.ts';
import { flatReader, flatWriter, holding, jsl, spring, springChunk, stock } from '../../definition/jobs.ts';
import { hosted } from '../../support/hosted.ts';
import { ORDERS } from '../../support/sandbox.ts';

const READ = 'id="r" p:resource="file:in.csv"';
const WRITE = 'id="w" p:resource="file:out.csv" p:lineSeparator="&#10;"';
const copy = (reader, writer = flatWriter(WRITE), step = springChunk()) => spring(jsl(step), reader, writer);
const tokenizer = (attributes) => stock('DelimitedLineTokenizer', attributes);

test('the stock-bean twin of the orders job gives the same bytes, from a file: parameter', async () => {
  const { run, bytes } = await hosted();
  await run(`${ORDERS}/orders-spring.xml`, { input: `file:${ORDERS}/orders.csv`, output: 'out.csv' });
  expect(bytes('out.csv')).toEqual(fs.readFileSync(`${ORDERS}/orders.expected.csv`));
});

test.each([
  ['the scanner', flatReader(`${READ} p:linesToSkip="1"`)],
  ['whole lines', flatReader(`${READ} p:linesToSkip="1"`, tokenizer('p:names="id,n" p:strict="false"'))],
])('by %s: comments and blank lines are counted, fields trimmed, and values quoted', async (_, reader) => {
  const { run, read } = await hosted({
    'job.xml': copy(reader),
    'in.csv': '\ufeff# top\r\nid,n\r\n007, "a,b" \r\n#ff0000,x\r\n\r\n 2 ,"say ""hi"""',
  });
  const { steps } = await run('job.xml');
  expect(read('out.csv')).toBe('007,"a,b"\n2,"say ""hi"""\n');
  expect(steps[0].passedOver).toEqual({ skipped: 2, comment: 1, blank: 1 });
});

test("a mapper's error is a reject with its line, and a fixed row resumes", async () => {
  const skippable =
    '<skippable-exception-classes><include class="org.springframework.batch.item.file.FlatFileParseException"/></skippable-exception-classes>';
  const policy = holding('recordSeparatorPolicy', stock('DefaultRecordSeparatorPolicy'));
  const reader = flatReader(READ, undefined, '<b:bean class="Mapper"/>').replace(/<\/b:bean>$/, `${policy}$&`);
  const { run, read, write, call } = await hosted({
    'job.xml': copy(reader, undefined, springChunk('commit-interval="1" skip-limit="1"', skippable)),
    'in.csv': '"up\ndown",1\nb,five\nc,\\\n3\nd,x\n',
    'artifacts/Mapper.ts': `export default class { async mapFieldSet(fields) { return [fields.readString('id'), fields.readInt('n') + 1]; } }`,
  });
  expect((await run('job.xml')).failures).toMatchObject([{ line: 6, raw: 'd,x', exception: 'FlatFileParseException' }]);
  write('in.csv', read('in.csv').replace('d,x', 'd,4'));
  const { executionId, steps } = await run('job.xml');
  expect(steps[0].counts.read).toBe(1);
  expect(read('out.csv')).toBe('"up\ndown",2\nc,4\nd,5\n');
  expect((await call('rejects', { executionId })).rejects).toMatchObject([{ line: 3, raw: 'b,five' }]);
});

const TWO_FILES = {
  'job.xml': copy(
    flatReader(READ),
    stock(
      'CompositeItemWriter',
      'id="w"',
      holding(
        'delegates',
        `<b:list>${['a.txt', 'b.txt.gz'].map((file) => flatWriter(`p:resource="${file}" p:headerCallback-ref="frame" p:footerCallback-ref="frame"`)).join('')}</b:list>`,
      ),
    ),
    springChunk('commit-interval="2" processor="killer"'),
  ),
  'in.csv': '1,a\n2,b\n3,c\n4,d\n5,e\n',
  'artifacts/frame.ts': `export default class { writeHeader(out) { out.write('top'); } writeFooter(out) { out.write('end'); } }`,
  'artifacts/killer.ts': `import fs from 'node:fs';
    export default class {
      sideEffects = true;
      processItem(item) { if (item.id === '4' && fs.existsSync('kill')) process.kill(process.pid, 'SIGKILL'); return item; }
    }`,
};

test('the writers of a composite resume together after a kill, to the bytes of an unbroken run', async () => {
  const { run, remove, exists, bytes, read } = await hosted({ ...TWO_FILES, kill: '' });
  expect([(await run('job.xml')).interrupted, exists('a.txt')]).toEqual([true, false]);
  remove('kill');
  expect((await run('job.xml')).steps[0].counts.read).toBe(3);
  const resumed = bytes('b.txt.gz');
  expect(read('a.txt').replaceAll('\r', '')).toBe('top\n1,a\n2,b\n3,c\n4,d\n5,e\nend');
  await run('job.xml');
  expect(bytes('b.txt.gz')).toEqual(resumed);
});

test.each([
  ['a writer', copy(flatReader(READ))],
  ['a composite', TWO_FILES['job.xml'].replace(' processor="killer"', '')],
])('a dry run of %s writes nothing', async (_, xml) => {
  const { call, folder } = await hosted({ ...TWO_FILES, 'job.xml': xml });
  const before = fs.readdirSync(folder);
  const { steps } = await call('dryRun', { job: 'job.xml', workingFolder: folder, rows: 2 });
  expect(steps).toMatchObject([
    {
      rows: [
        ['1', 'a'],
        ['2', 'b'],
      ],
    },
  ]);
  expect(fs.readdirSync(folder)).toEqual(before);
});

test('fileRanges divides the file of a stock reader, and built-ins serve as beans', async () => {
  const steps = `<step id="m" next="count"><partition partitioner="ranges">${springChunk().replace(' id="s"', '')}<handler task-executor="e"/></partition></step>
    <step id="count"><tasklet><b:bean class="files" p:action="copy" p:from="out.csv" p:to="again.csv"/></tasklet></step>`;
  const rows = Array.from({ length: 2000 }, (_, index) => `${index},x\n`).join('');
  const { run, read } = await hosted({
    'job.xml': copy(
      flatReader(`${READ} p:linesToSkip="1"`),
      flatWriter(WRITE) + '<b:bean id="ranges" class="fileRanges" p:partitions="2"/>',
      steps,
    ),
    'in.csv': `id,n\n${rows}`,
  });
  const {
    failures,
    steps: [divided],
  } = await run('job.xml');
  expect([failures, divided.partitions.length]).toEqual([[], 2]);
  expect(read('again.csv')).toBe(rows);
});

test('a writer that may not replace a file leaves it', async () => {
  const { run, read } = await hosted({
    'job.xml': copy(flatReader(READ), flatWriter(`${WRITE} p:shouldDeleteIfExists="false"`)),
    'in.csv': '1,a\n',
    'out.csv': 'old',
  });
  expect((await run('job.xml')).failures[0].message).toMatch(/set not to replace it/);
  expect(read('out.csv')).toBe('old');
});

test.each([
  ['%05d|%-3d|%,d', ['-7', '12', '12345678901234567890'], '-0007|12 |12,345,678,901,234,567,890'],
  ['%.2f %08.0f', ['1.005', '2.5'], '1.01 00000003'],
  ['%2$s%1$3.1S%n', ['ab', 'x'], `x  A${EOL}`],
  ['%tF %<td.%<tm.%<tY %<tT', ['2024-01-31'], '2024-01-31 31.01.2024 00:00:00'],
])('the format %s', (format, values, line) => expect(compileFormat(format)(values)).toBe(line));

test.each([
  ['%d', ['1.5'], /not a whole number/],
  ['%f', ['five'], /"five"/],
  ['%s%s', ['a'], /value number 2/],
])('the format %s refuses %j', (format, values, message) =>
  expect(() => compileFormat(format)(values)).toThrow(message),
);
