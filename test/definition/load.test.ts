import fs from 'node:fs';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { loadDefinitions } from '../../engine/definition/load.ts';
import { resolveJob } from '../../engine/definition/resolve.ts';
import { MAX_FILE_BYTES } from '../../engine/definition/source-text.ts';
import { systemPropertiesOf } from '../../engine/definition/system-properties.ts';
import { MAX_DEPTH } from '../../engine/definition/xml.ts';
import { sandbox } from '../support/sandbox.ts';
import { definitionOf, jobOf, jsl, problemsOf, properties, step } from './jobs.ts';

const PLAIN = jsl(step('a'));
const withValue = (value) => jsl(properties({ v: value }) + step('a'));

describe('a file as people save it', () => {
  const text = withValue('Müller €5');
  const declared = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>\r\n${text}`;

  test.each([
    ['UTF-8', Buffer.from(text)],
    ['UTF-8 with a mark', Buffer.from(`\ufeff${declared('UTF-8')}`)],
    ['UTF-8 that claims to be UTF-16', Buffer.from(declared('utf-16'))],
    ['UTF-16 that claims to be UTF-8', iconv.encode(declared('UTF-8'), 'utf16le', { addBOM: true })],
    ['UTF-16BE without a mark', iconv.encode(declared('UTF-16'), 'utf16be')],
    ['windows-1252', iconv.encode(declared('windows-1252'), 'windows-1252')],
    ['ISO-8859-15', iconv.encode(declared('ISO-8859-15'), 'ISO-8859-15')],
    ['blank lines before the declaration', Buffer.from(`\n\n  ${declared('UTF-8')}`)],
  ])('%s', (_, bytes) => {
    const { definitions, problems } = loadDefinitions(sandbox({ 'j.xml': bytes }).path('j.xml'));
    expect(problems).toEqual([]);
    const job = resolveJob(definitions[0], { parameters: {}, overrides: {}, systemProperties: {} });
    expect(job.properties.v).toBe('Müller €5');
  });

  test('bytes that are not in its encoding are refused at their line', () => {
    const box = sandbox({ 'j.xml': iconv.encode(`\n\n${text}`, 'windows-1252') });
    expect(loadDefinitions(box.path('j.xml')).problems).toMatchObject([{ code: 'bad-encoding', line: 3 }]);
  });

  test.each(['\n', '\r\n', '\r'])('lines are counted with %j', (end) => {
    const xml = ['<?xml version="1.0"?>', '<!--', '-->', '<job id="j">', step('a'), step('b', 'x="1"'), '</job>'];
    expect(problemsOf(xml.join(end))).toMatchObject([{ line: 6 }]);
  });

  test.each([
    ['&lt;&amp;amp;&quot;&apos;&#9;&#x20AC;', '<&amp;"\'\t€'],
    ['qty < 5 and qty > 1 & x', 'qty < 5 and qty > 1 & x'],
    ['\t', '\t'],
    [' a -- note\n b ', ' a -- note\n b '],
    ['007', '007'],
  ])('the value %j', (written, value) => expect(jobOf(withValue(written)).properties.v).toBe(value));
});

test.each([
  ['an unclosed element', '<job id="j">\n<step id="a">\n', 'malformed-xml', 2],
  ['crossed tags', '<job id="j">\n<step id="a">\n</job>', 'malformed-xml', 3],
  ['a repeated attribute', '<job id="j">\n<step id="a" id="b"/></job>', 'malformed-xml', 2],
  ['two roots', '<job id="a"/>\n<job id="b"/>', 'malformed-xml', 2],
  ['an undeclared prefix', '<job id="a">\n<x:step/></job>', 'malformed-xml', 2],
  ['an empty file', '', 'malformed-xml', 1],
  ['a CSV file', 'id,name\n1,a\n', 'malformed-xml', 1],
  ['another kind of XML', '\n<project/>', 'not-a-job', 2],
  ['another namespace', '<job id="j" xmlns="urn:other"/>', 'not-a-job', 1],
  ['no id', '<job/>', 'missing-attribute', 1],
  ['an entity that expands', `<!DOCTYPE job [\n<!ENTITY a "aa">]>${withValue('&a;')}`, 'xml-entity', 2],
  ['an entity that points outside', `<!DOCTYPE job [<!ENTITY a SYSTEM "other.txt">]>${PLAIN}`, 'xml-entity', 1],
  ['an entity of HTML', `\n${withValue('&nbsp;')}`, 'xml-entity', 2],
  ['too deep', jsl('<flow>'.repeat(MAX_DEPTH + 1) + '</flow>'.repeat(MAX_DEPTH + 1)), 'too-deep', 1],
  ['too large', PLAIN + ' '.repeat(MAX_FILE_BYTES), 'too-large', 1],
])('V2: %s is refused', (_, xml, code, line) => {
  expect(problemsOf(xml)).toMatchObject([{ severity: 'error', code, line }]);
});

test('a DTD address, and entities in a comment, do no harm', () => {
  expect(problemsOf(`<!DOCTYPE job SYSTEM "job.dtd"><!-- <!ENTITY a "b"> &a; -->${PLAIN}`)).toEqual([]);
});

test('a missing file or a folder is a problem, not a crash', () => {
  const box = sandbox();
  expect(loadDefinitions(box.path('none.xml')).problems).toMatchObject([{ code: 'missing-file' }]);
  expect(loadDefinitions(box.folder).problems).toMatchObject([{ code: 'file-error' }]);
});

test('the description is the first comment that is not a licence', () => {
  const xml = `<!-- Copyright 2024 -->\n<job id="j"><!-- Cleans the\n   orders.\n\nMore. -->${step('a')}</job>`;
  expect(definitionOf(xml).description).toBe('Cleans the orders.');
  expect(definitionOf(jsl(`${step('a')}<!-- about b -->${step('b')}`)).description).toBeUndefined();
});

test('given sources win over the disk, and stand in for a file that is gone', () => {
  const box = sandbox({ 'j.xml': PLAIN });
  const file = box.path('j.xml');
  const [stored] = loadDefinitions(file).definitions;
  expect(loadDefinitions(file, { [file]: PLAIN.replace('"j"', '"edited"') }).definitions[0].name).toBe('edited');
  fs.rmSync(file);
  expect(loadDefinitions(file, stored.sources).definitions).toEqual([stored]);
});

test.each([
  ['jobs/j.xml', ['jobs']],
  ['app/META-INF/batch-jobs/j.xml', ['app/META-INF/batch-jobs', 'app']],
  [
    'app/WEB-INF/classes/META-INF/batch-jobs/j.xml',
    ['app/WEB-INF/classes/META-INF/batch-jobs', 'app/WEB-INF/classes', 'app'],
  ],
])('the home of %s', (file, folders) => {
  const aliases = '<batch-artifacts><ref id="short" class="com.example.Long"/></batch-artifacts>';
  const box = sandbox({ [file]: PLAIN, [`${folders[1] ?? folders[0]}/META-INF/batch.xml`]: aliases });
  const [definition] = loadDefinitions(box.path(file)).definitions;
  expect(definition.home).toEqual({ folders: folders.map(box.path), aliases: { short: 'com.example.Long' } });
  const system = systemPropertiesOf(definition, { clock: 0, workingFolder: box.folder });
  expect(system['package.dir']).toBe(box.path(folders.at(-1)));
});

test("stamps come from the instance's clock, in local time, and are safe in file names", () => {
  const clock = Date.UTC(2024, 0, 31, 23, 5, 9);
  expect(systemPropertiesOf(definitionOf(PLAIN), { clock, workingFolder: '/data' })).toMatchObject({
    date: '2024-01-31',
    time: '230509',
    timestamp: '2024-01-31_230509',
    month: '01',
    'user.dir': '/data',
  });
});
