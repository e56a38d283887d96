import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { saveSource } from '../../engine/library/editing.ts';
import { importPackage, linkPackage, trustPackage } from '../../engine/library/importing.ts';
import { artifact, given } from '../support/hosted.ts';
import { codeJob, copyJob, jobOf, shelf, TELLTALE } from './support.ts';

const manifest = (output) => ({ 'p/stepwell.json': JSON.stringify({ parameters: { output } }) });
const writingTo = (output) => copyJob('copy', { output });
const batchlet = (ref, properties) => jobOf('copy', artifact('batchlet', ref, properties));

describe('what needs trust', () => {
  test.each([
    ['a write to a parameter', copyJob(), {}, []],
    [
      'the same through a job property',
      writingTo("#{jobProperties['o']}").replace(
        '<step',
        `<properties><property name="o" value="${given('out')}"/></properties><step`,
      ),
      {},
      [],
    ],
    ['a fixed path', writingTo('out.csv'), {}, ['write']],
    ['a fixed default', writingTo(`${given('output')}?:out.csv;`), {}, ['write']],
    ['a parameter with more around it', writingTo(`${given('folder')}/../out.csv`), {}, ['write']],
    ['two parameters', writingTo(given('a') + given('b')), {}, ['write']],
    [
      'a system property ahead of the parameter',
      writingTo(`#{systemProperties['user.dir']}?:${given('output')};`),
      {},
      ['write'],
    ],
    ['a write to its own input', writingTo(given('input')), {}, ['write']],
    ['a default in stepwell.json', copyJob(), manifest({ default: 'out.csv' }), ['write']],
    ['choices in stepwell.json', copyJob(), manifest({ choices: ['a.csv'] }), ['write']],
    [
      'a substituted property name',
      copyJob().replace('</properties></writer>', `<property name="${given('n')}" value="x"/></properties></writer>`),
      {},
      ['unknown'],
    ],
    ['a substituted ref', copyJob('copy', { writer: `${given('w')}?:csvWriter;` }), {}, ['unknown']],
    ['an unknown ref', codeJob(), {}, ['unknown']],
    ['a module', codeJob(), { 'p/artifacts/Hello.ts': TELLTALE }, ['code']],
    ["a module with a built-in's name", copyJob(), { 'p/artifacts/csvReader.js': TELLTALE }, ['code']],
    ['code that no job uses', copyJob(), { 'p/lib/x.mjs': '' }, ['code']],
    ['a command', batchlet('command', { program: 'sort' }), {}, ['command']],
    [
      'a command under an alias',
      batchlet('tidy', { program: 'sort' }),
      { 'p/META-INF/batch.xml': '<batch-artifacts><ref id="tidy" class="command"/></batch-artifacts>' },
      ['command'],
    ],
    ['file operations', batchlet('files', { action: 'delete', from: given('old') }), {}, ['files']],
    ['SQL', batchlet('sql', { query: 'select 1', path: given('output') }), {}, ['sql']],
  ])('%s', async (_, xml, files, kinds) => {
    const box = shelf({ 'p/job.xml': xml, ...files });
    const { trusted, capabilities } = (await importPackage(box.library, box.path('p'))).judge();
    expect(capabilities.map(({ kind }) => kind)).toEqual(kinds);
    expect(trusted).toBe(kinds.length === 0);
  });
});

describe('trust is tied to content', () => {
  async function trusted() {
    const box = shelf({ 'p/hello.xml': codeJob(), 'p/artifacts/Hello.ts': TELLTALE });
    const { root } = await importPackage(box.library, box.path('p'), { trust: true });
    return { ...box, root, judge: () => box.library.package('p').judge() };
  }

  test.each([
    ['an edit of the same length', 'artifacts/Hello.ts', TELLTALE.replace('ran', 'RAN')],
    ['a new file', 'artifacts/.other', ''],
  ])('%s ends it', async (_, path, content) => {
    const box = await trusted();
    box.write(join(box.root, path), content);
    expect(box.judge()).toMatchObject({ trusted: false, changes: [path] });
    await trustPackage(box.library, 'hello');
    expect(box.library.find('hello').trusted).toBe(true);
  });

  test('it survives a touch and an identical import, but not a different one', async () => {
    const box = await trusted();
    fs.utimesSync(join(box.root, 'hello.xml'), 1, 1);
    box.write(join(box.root, '.DS_Store'), '');
    expect(box.judge().trusted).toBe(true);
    await importPackage(box.library, box.path('p'));
    expect(box.judge().trusted).toBe(true);
    box.write('p/artifacts/Hello.ts', `${TELLTALE}\n`);
    await importPackage(box.library, box.path('p'));
    expect(box.judge()).toMatchObject({ trusted: false, changes: ['artifacts/Hello.ts'] });
    await expect(trustPackage(box.library, 'p', { version: 2 })).rejects.toThrow('imported again');
  });

  test('the editor keeps trust, and never grants it', async () => {
    const box = await trusted();
    await saveSource(box.library, 'hello', `${codeJob()}\n`);
    expect(box.judge().trusted).toBe(true);
    await trustPackage(box.library, 'p', { revoke: true });
    await saveSource(box.library, 'hello', codeJob());
    expect(box.judge().trusted).toBe(false);
  });

  test('a link is judged anew until its place is trusted, and a copy does not inherit that', async () => {
    const box = shelf({ 'p/copy.xml': copyJob() });
    await linkPackage(box.library, box.path('p'));
    expect(box.library.find('copy').trusted).toBe(true);
    box.write('p/copy.xml', writingTo('out.csv'));
    expect(box.library.find('copy').trusted).toBe(false);
    await trustPackage(box.library, 'p');
    box.write('p/copy.xml', writingTo('other.csv'));
    expect(box.library.find('copy').trusted).toBe(true);
    await importPackage(box.library, box.path('p'));
    expect(box.library.find('copy').trusted).toBe(false);
  });
});
