import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { addSkeletonsAt } from '../../engine/library/editing.ts';
import { connect } from '../../main/server/connection.ts';
import { commandsHere } from '../support/commands.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';
import { artifact, given, hosted } from '../support/hosted.ts';
import { codeJob, copyJob, jobOf, TELLTALE, zipOf } from './support.ts';

test('a package exported from one workspace imports into another, and runs by name once trusted', async () => {
  const from = sandbox({ 'tools/hello.xml': codeJob(), 'tools/artifacts/Hello.ts': TELLTALE });
  await from.stepwell('import', 'tools', '--trust');
  expect((await from.json('export', 'hello', 'sent.stepwell')).code).toBe(0);

  const to = sandbox({ 'sent.stepwell': from.bytes('sent.stepwell') });
  expect((await to.json('validate', 'sent.stepwell')).body).toEqual([
    { file: join('sent.stepwell', 'hello.xml'), jobs: ['hello'], problems: [] },
  ]);
  const { stdout } = await to.stepwell('import', 'sent.stepwell');
  expect(stdout).toMatch(/Run its own code.*artifacts\/Hello\.ts\n.*stepwell trust tools/);
  expect(await to.json('run', 'hello')).toMatchObject({ code: 2, body: { error: { code: 'untrusted' } } });
  expect((await to.json('run', 'hello', '--dry-run')).body.error.code).toBe('untrusted');
  expect((await to.json('jobs')).body).toMatchObject([{ shortName: 'hello', trusted: false, recent: [] }]);
  expect([from.exists('ran.txt'), to.exists('ran.txt')]).toEqual([false, false]);

  await to.stepwell('trust', 'hello');
  expect((await to.json('run', 'hello')).body.status).toBe('COMPLETED');
  expect(to.exists('ran.txt')).toBe(true);
  expect((await to.json('remove', 'tools')).code).toBe(0);
  expect((await to.json('history')).body).toMatchObject([{ jobName: 'hello' }]);
});

test('a Maven jar imports, names its missing artifacts, and runs once the skeletons are filled in', async () => {
  const chunk =
    artifact('reader', 'staffReader', { last: '3' }) +
    '<processor ref="payCalculator"/><writer ref="com.acme.pay.SlipWriter"/>';
  const bytecode = Buffer.from('cafebabe', 'hex');
  const box = await hosted({
    'payroll-1.0-SNAPSHOT.jar': await zipOf({
      'META-INF/MANIFEST.MF': 'Manifest-Version: 1.0\r\n',
      'META-INF/beans.xml': '<beans/>',
      'META-INF/maven/com.acme/payroll/pom.xml': '<project/>',
      'META-INF/batch.xml': `<batch-artifacts xmlns="https://jakarta.ee/xml/ns/jakartaee">
        <ref id="staffReader" class="com.acme.pay.EmployeeReader"/></batch-artifacts>`,
      'META-INF/batch-jobs/monthly.xml': jobOf('monthly', `<chunk>${chunk}</chunk>`),
      'com/acme/pay/EmployeeReader.class': bytecode,
      'com/acme/pay/PayCalculator.class': bytecode,
      'com/acme/pay/SlipWriter.class': bytecode,
    }),
  });
  const { body } = await box.json('import', 'payroll-1.0-SNAPSHOT.jar');
  expect(body.missingArtifacts.map(({ ref, roles, javaClass }) => [ref, ...roles, javaClass])).toEqual([
    ['staffReader', 'reader', 'com.acme.pay.EmployeeReader'],
    ['payCalculator', 'processor', 'com.acme.pay.PayCalculator'],
    ['com.acme.pay.SlipWriter', 'writer', 'com.acme.pay.SlipWriter'],
  ]);

  const [reader, processor, writer] = (await box.json('skeletons', 'payroll')).body.map(({ file }) => file);
  await box.call('trustPackage', { name: 'payroll' });
  const unfilled = await box.run('monthly');
  expect(unfilled.failures[0].message).toMatch(/EmployeeReader\.ts, line \d+: .*still a skeleton/);

  const fill = (file, ...bodies) =>
    box.write(
      file,
      box.read(file).replace(/throw new Error.*/g, () => bodies.shift()),
    );
  const next = 'return this.at < Number(this.context.properties.last) ? ++this.at : null;';
  fill(reader, 'this.at = checkpoint ?? 0;', 'return this.at;', next);
  fill(processor, 'return item * 100;');
  fill(writer, '', 'return null;', "(await import('node:fs')).writeFileSync('slips.txt', items.join());");
  await expect(box.run('monthly')).rejects.toMatchObject({ code: 'untrusted' });
  await box.call('trustPackage', { name: 'payroll' });
  expect((await box.run('monthly')).status).toBe('COMPLETED');
  expect(box.read('slips.txt')).toBe('100,200,300');
});

test('the skeleton of every role passes the type checker, and none is written outside the package', () => {
  const box = sandbox({
    'p/all.xml': `<job id="all">
      <listeners><listener ref="a.Audit"/><listener ref="../Outside.ts"/></listeners>
      <step id="one" next="two">
        <listeners><listener ref="a.Audit"/><listener ref="b.Audit"/></listeners>
        <chunk checkpoint-policy="custom">
          ${artifact('reader', 'a.ItemReader', { 'x&#10;y': '1' })}<processor ref="./lib/parts.ts#Pricer"/>
          <writer ref="a.Error"/><checkpoint-algorithm ref="9-lives"/>
        </chunk>
        <partition><mapper ref="m"/><collector ref="c"/><analyzer ref="z"/><reducer ref="r"/></partition>
      </step>
      <step id="two" next="d"><batchlet ref="Заказ"/></step>
      <decision id="d" ref="Choice"><end on="*"/></decision>
    </job>`,
    'tsconfig.json': JSON.stringify({
      extends: join(ROOT, 'tsconfig.json'),
      compilerOptions: {
        incremental: false,
        types: [],
        lib: ['ES2023', 'WebWorker'],
        paths: { stepwell: ['./stepwell.ts'] },
      },
      include: ['p'],
    }),
    'stepwell.ts': ['artifacts/interfaces', 'runtime/executions']
      .map((name) => `export type * from ${JSON.stringify(join(ROOT, `engine/${name}.ts`))};`)
      .join('\n'),
  });
  expect(addSkeletonsAt(box.path('p'))).toHaveLength(12);
  expect([box.exists('Outside.ts'), addSkeletonsAt(box.path('p'))]).toEqual([false, []]);
  expect(fs.readdirSync(box.path('p/artifacts'))).toEqual(expect.arrayContaining(['a.Audit.ts', 'b.Audit.ts']));
  execFileSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', box.folder], {
    stdio: 'inherit',
  });
});

test('two packages with one job name share no instance; presets fill a launch, and a missing value makes none', async () => {
  const xml = copyJob('copy', { output: given('output') });
  const box = await hosted({ 'north/copy.xml': xml, 'south/copy.xml': xml, 'in.csv': 'id\n1\n' });
  for (const name of ['north', 'south']) await box.call('importPackage', { source: box.path(name) });
  await expect(box.run('copy')).rejects.toThrow('north/copy, south/copy');
  await box.stepwell('presets', 'north/copy', '--save', 'nightly', 'input=in.csv');
  await expect(box.run('north/copy', { input: 'in.csv' })).rejects.toMatchObject({ code: 'missing-parameter' });
  const north = (await box.json('run', 'north/copy', '--preset', 'nightly', 'output=out.csv')).body;
  const south = await box.run('south/copy', { input: 'in.csv', output: 'out.csv' });
  expect([north, south]).toMatchObject([1, 2].map((id) => ({ executionId: id, instanceId: id, status: 'COMPLETED' })));
  expect(await box.call('job', { name: 'north/copy' })).toMatchObject({
    recent: [{ executionId: 1 }],
    presets: [{ name: 'nightly' }],
    lastValues: { parameters: { input: box.path('in.csv'), output: box.path('out.csv') } },
  });
});

test('an import or a link replaces no package when told to ask, and an edited one only by force', async () => {
  const box = commandsHere({ 'p/copy.xml': copyJob() });
  const connection = await connect(box.workspace);
  onTestFinished(() => connection.close());
  const add = (more) => connection.call('importPackage', { source: box.path('p'), ...more });
  const source = async () => (await connection.call('job', { name: 'copy' })).source;
  await add({ replace: 'never' });
  await expect(add({ replace: 'never' })).rejects.toMatchObject({ code: 'package-exists' });
  expect((await add()).version).toBe(2);

  const edited = `${copyJob()}<!-- mine -->`;
  await connection.call('saveSource', { name: 'copy', source: edited });
  await expect(add({ replace: 'never' })).rejects.toThrow('that work is lost');
  await expect(add({ link: true })).rejects.toMatchObject({ code: 'package-edited' });
  expect((await box.json('import', 'p')).body.error.message).toContain('--force');
  expect(await source()).toBe(edited);
  expect((await box.json('import', 'p', '--force')).body.version).toBe(3);
  expect(await source()).toBe(copyJob());
});
