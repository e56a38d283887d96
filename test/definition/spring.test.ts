import fs from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadDefinitions } from '../../engine/definition/load.ts';
import { artifactsOf, jobProperties } from '../../engine/definition/outline.ts';
import { findParameters } from '../../engine/definition/parameters.ts';
import { resolveJob } from '../../engine/definition/resolve.ts';
import { pathOfResource } from '../../engine/definition/spring/resources.ts';
import { validateFile } from '../../engine/definition/validate.ts';
import { capabilitiesOf } from '../../engine/library/capabilities.ts';
import { sandbox } from '../support/sandbox.ts';
import {
  FILE,
  definitionOf,
  firstWork,
  flatReader,
  flatWriter,
  holding,
  jobOf,
  jsl,
  problemsOf,
  spring,
  springChunk,
  stock,
  task,
} from './jobs.ts';

const bean = (attributes, content = '') => `<b:bean id="t" class="T" ${attributes}>${content}</b:bean>`;
const withBean = (...beans) => spring(jsl(task('a')), ...beans);
const reading = (reader) => spring(jsl(springChunk()), reader);
const valuesOf = (xml, parameters, late, scope) =>
  firstWork(jobOf(xml, parameters, scope), late).body.tasklet.bean.values;
const classes = (kind, ...names) =>
  `<${kind}-exception-classes>${names.map((name) => `<include class="${name}"/>`).join('')}</${kind}-exception-classes>`;
const IN = 'id="r" p:resource="file:in.csv"';

test.each([
  ['G7', spring(jsl(springChunk(''))), /exactly one of "commit-interval"/],
  ['G7', spring(jsl(springChunk('commit-interval="1" chunk-completion-policy="c"'))), /exactly one of/],
  [
    'G7',
    spring(jsl('<step id="s"><tasklet><chunk reader="r" commit-interval="1"/></tasklet></step>')),
    /needs the attribute "writer"/,
  ],
  ['G9', withBean(bean(`p:v="#{jobParameters['a']}"`)), /scope="step"/],
  ['G9', withBean(bean(`scope="job" p:v="#{stepExecutionContext['a']}"`)), /scope="step"/],
  ['G9', withBean(bean('scope="step" p:v="#{jobParamters[a]}"')), /Did you mean "jobParameters"/],
  ['G9', withBean(bean('p:v="#{new java.util.Date()}"')), /not supported.*compute the value in an artifact/],
  ['G11', spring(jsl(task('a', 'next="b"', '<end on="X"/>') + task('b'))), /both a "next" attribute and transitions/],
  ['G11', spring(jsl(task('a', '', '<end on="X"/><fail on="X"/>'))), /has the pattern "X"/],
  ['G11, Unreachable step', spring(jsl(task('a') + task('b'))), /Nothing leads to "b"/],
  ['G12', spring(jsl(task('a', '', '<stop on="*"/>'))), /"restart"/],
  ['G13', spring(jsl(springChunk('commit-interval="1" skip-limit="2"'))), /needs <skippable-exception-classes>/],
  ['G13', spring(jsl(springChunk('commit-interval="1"', classes('retryable', 'E')))), /needs a "retry-limit" above 0/],
  ['G17', spring(jsl(task('a', 'parent="bse"')), '<step id="base" abstract="true"/>'), /Did you mean "base"/],
  ['G17', spring(jsl(task('a', 'parent="b"')), '<step id="b" parent="c"/><step id="c" parent="b"/>'), /circle/],
  ['G17', withBean(bean('abstract="true"')), /abstract/],
  ['a job that runs itself', spring(jsl('<step id="a"><job ref="j"/></step>')), /runs itself/],
  ['beans in a circle', withBean(bean('p:other-ref="u"'), '<b:bean id="u" class="U" p:back-ref="t"/>'), /circle/],
  ['a pattern of folders', withBean('<b:import resource="classpath*:**/beans.xml"/>'), /Import each folder/],
  ['a factory', withBean(bean('factory-method="make"')), /"factory-method" is not supported/],
  ['another namespace', withBean('<x:load-time-weaver/>'), /<context:load-time-weaver> is not supported/],
  ['a job in the namespace of beans', withBean('<b:job id="k"/>'), /Check its namespace/],
  ['a misspelt property', reading(flatReader(`${IN} p:linesToSkp="1"`)), /Did you mean "linesToSkip"/],
  ['an unsupported property', reading(flatReader(`${IN} p:bufferedReaderFactory-ref="f"`)), /not supported. It takes/],
  ['an unsupported value', reading(flatReader(`${IN} p:saveState="false"`)), /can only be true/],
  ['a bad number', reading(flatReader(`${IN} p:linesToSkip="one"`)), /whole number/],
  ['no resource', reading(flatReader('id="r"')), /needs a value for "resource"/],
  ['an address', reading(flatReader('id="r" p:resource="https://example.com/a.csv"')), /Fetch the file first/],
  [
    'bad columns',
    reading(flatReader(IN, stock('FixedLengthTokenizer', 'p:columns="1-3,9-4"'))),
    /"9-4" is not a range/,
  ],
  ['a class in the wrong role', reading(flatWriter(IN)), /FlatFileItemWriter cannot be used as the reader/],
  [
    'a bad format',
    spring(
      jsl(springChunk()),
      flatWriter('id="w" p:resource="o"', stock('FormatterLineAggregator', 'p:format="%s %x"')),
    ),
    /"%x" is not supported/,
  ],
  [
    'a file bean in a tasklet',
    withBean(bean('', holding('out', flatWriter('p:resource="o"')))),
    /only in a step that has a <chunk>/,
  ],
  [
    'an adapter of a stock bean',
    withBean(
      stock(
        'MethodInvokingTaskletAdapter',
        'id="t" p:targetMethod="x"',
        holding('targetObject', stock('RunIdIncrementer')),
      ),
    ),
    /a bean of your own/,
  ],
  [
    'a placeholder defined by itself',
    withBean(bean('p:v="${a}"'), stock('PropertyPlaceholderConfigurer', 'p:properties="a=${a}"')),
    /defined by itself/,
  ],
])('%s: error %#', (_, xml, message) => {
  expect(problemsOf(xml)).toMatchObject([{ severity: 'error', message: expect.stringMatching(message) }]);
  expect(() => jobOf(xml)).toThrow(message);
});

test.each([
  [spring(jsl('<step id="a"><tasklet ref="t" task-executor="e"/></step>')), /runs on one thread/],
  [withBean('<job-repository table-prefix="X_"/>'), /workspace's own repository/],
  [withBean('<b:bean class="com.example.PostProcessor"/>'), /never built/],
  [withBean('<b:beans profile="prod"/>'), /No profile is active/],
])('what has no effect is named: %#', (xml, message) => {
  expect(problemsOf(xml)).toMatchObject([{ severity: 'warning', message: expect.stringMatching(message) }]);
});

test('G8, D14: a missing bean is named with the file to write, or with what to use instead', () => {
  const xml = spring(
    jsl(springChunk()),
    '<job-repository id="jobRepository"/>',
    stock('JdbcCursorItemReader', 'id="r"'),
  );
  expect(validateFile(FILE, { [FILE]: xml }).problems).toMatchObject([
    { code: 'missing-artifact', line: 1, message: expect.stringMatching(/writer "w".*artifacts\/w\.ts/) },
    {
      code: 'missing-artifact',
      line: 3,
      message: expect.stringMatching(/not supported. Use a bean of class "sqlReader"/),
    },
  ]);
});

test('G10: patterns are sorted by specificity', () => {
  const sorted = ['ABC', 'AB', 'AC', 'A?', '??', '*A*B*', '*A*', 'AB*', 'A*', 'B*', '*', 'A?*'];
  const xml = spring(
    jsl(
      task(
        'a',
        '',
        sorted
          .toReversed()
          .map((on) => `<end on="${on}"/>`)
          .join(''),
      ),
    ),
  );
  expect(jobOf(xml).elements[0].transitions.map(({ on }) => on)).toEqual(sorted);
});

test.each([
  ["#{jobParameters['a']}", 'x'],
  ['#{jobParameters[a]}/#{ jobParameters["a"] }', 'x/x'],
  ["#{jobParameters['none']}", null],
  ["#{jobParameters['none'] ?: 'it''s {' + jobParameters.a + '}'}", "it's {x}"],
  ["#{jobParameters['n'] + 1}", 8],
  ["#{jobParameters['sly']}", "#{jobParameters['a']} ${a}"],
  ["#{jobExecutionContext['list']}", [1]],
  ['#{stepExecutionContext[count]}', 3],
  ['#{T(org.springframework.batch.item.file.transform.DelimitedLineTokenizer).DELIMITER_TAB}', '\t'],
  ['${none:${a}}-${sly}', "x-#{jobParameters['a']} ${a}"],
])('G9: %s', (template, value) => {
  const xml = withBean(bean('scope="step"', holding('v', `<b:value>${template}</b:value>`)));
  const late = { jobExecutionContext: new Map([['list', [1]]]), stepExecutionContext: new Map([['count', 3]]) };
  const parameters = { a: 'x', n: '7', sly: "#{jobParameters['a']} ${a}" };
  expect(valuesOf(xml, parameters, late, { parameterTypes: { n: 'java.lang.Long' } }).v.value).toEqual(value);
});

test('G17: a child overrides its parents, and replaces their lists unless it merges', () => {
  const listeners = (ref, merge = false) => `<listeners merge="${merge}"><listener ref="${ref}"/></listeners>`;
  const xml = spring(
    `<job id="base" abstract="true" restartable="false">${listeners('j1')}</job>`,
    jsl(
      `<step id="s" parent="middle"><tasklet><chunk commit-interval="5">${classes('skippable', 'B')}</chunk></tasklet>${listeners('l2', true)}</step>${listeners('j2')}`,
      'parent="base"',
    ),
    '<step id="middle" parent="top" abstract="true"><tasklet start-limit="4"><chunk writer="w"/></tasklet></step>',
    `<step id="top" abstract="true"><tasklet><chunk reader="r" commit-interval="1" skip-limit="2">${classes('skippable', 'A')}</chunk>${listeners('l1')}</tasklet></step>`,
  );
  expect(validateFile(FILE, { [FILE]: xml }).jobs).toEqual(['j']);
  const job = jobOf(xml);
  expect(job).toMatchObject({ restartable: false, listeners: [{ ref: 'j2' }], elements: [{ startLimit: 4 }] });
  expect(firstWork(job)).toMatchObject({
    listeners: [{ ref: 'l1' }, { ref: 'l2' }],
    body: { reader: { ref: 'r' }, writer: { ref: 'w' }, itemCount: 5, skipLimit: 2, skippable: { include: ['B'] } },
  });
});

test.each([
  ['FlatFileParseException', 'ParseError'],
  ['org.springframework.batch.item.file.FlatFileParseException', 'ParseError'],
  ['ValidationException', 'ValidationError'],
  ['NumberFormatException', 'ConversionError'],
  ['RuntimeException', 'Error'],
  ['com.example.ValidationException', []],
])('a list that names %s also holds what the built-ins throw in its place', (name, ours) => {
  const xml = spring(jsl(springChunk('commit-interval="1" skip-limit="2"', classes('skippable', name))));
  expect(firstWork(jobOf(xml)).body.skippable.include).toEqual([name, ours].flat());
});

test('a bean inherits, merges and takes every kind of value', () => {
  const list = (value, merge = false) =>
    holding('list', `<b:list merge="${merge}"><b:value type="int">${value}</b:value></b:list>`);
  const xml = withBean(
    `<b:bean id="base" class="T" abstract="true" p:kept="1" p:replaced="1" c:named="n">${list(1)}</b:bean>`,
    `<b:bean name="other,own" parent="base" p:replaced="2" p:map-ref="map">${list(2, true)}${holding('none', '<b:null/>')}</b:bean>`,
    '<b:alias name="own" alias="t"/><u:map id="map"><b:entry key="k" value="v"/></u:map>',
  );
  const value = (given) => ({ kind: 'value', value: given });
  expect(valuesOf(xml)).toEqual({
    named: value('n'),
    kept: value('1'),
    replaced: value('2'),
    list: { kind: 'list', items: [value(1), value(2)] },
    map: { kind: 'map', entries: { k: value('v') } },
    none: value(null),
  });
});

test('beans that double at each level are read in linear time', () => {
  const levels = Array.from(
    { length: 40 },
    (_, n) => `<b:bean id="b${n}" class="B" p:left-ref="b${n + 1}" p:right-ref="b${n + 1}"/>`,
  );
  expect(artifactsOf(definitionOf(withBean(bean('p:all-ref="b0"'), ...levels)))).toHaveLength(42);
});

test.each([
  ['file:in/50%20.csv', 'in/50%20.csv'],
  ['file:///in/my%20orders.csv', '/in/my orders.csv'],
  ['file:///in/100%.csv', '/in/100%.csv'],
  ['file:///in/part-?.csv', '/in/part-?.csv'],
  ['file:///in/order#1.csv', '/in/order#1.csv'],
  ['file:/C:/in/a.csv', 'C:/in/a.csv'],
  ['file:///C:/in/a.csv', 'C:/in/a.csv'],
])('the resource %s is the path %s', (location, path) => {
  expect(pathOfResource(location, { folders: [], aliases: {} })).toBe(path);
});

describe('imports and placeholders', () => {
  const files = {
    'META-INF/spring/job.xml': withBean(
      '<b:import resource="classpath:beans/*.xml"/>',
      '<b:import resource="job.xml"/>',
    ),
    'beans/all.xml': spring(
      '<x:property-placeholder location="classpath:job.properties"/>',
      bean('p:v="${folder}/${name:a}.csv"'),
    ),
    'job.properties': 'root = /data\nfolder: ${root}/in\\u00e9\n',
  };
  const valueIn = (definition, overrides = {}, parameters = {}) =>
    firstWork(resolveJob(definition, { parameters, overrides, systemProperties: {} })).body.tasklet.bean.values.v.value;

  test('come from files, from --set and from parameters', () => {
    const [definition] = loadDefinitions(sandbox(files).path('META-INF/spring/job.xml')).definitions;
    expect(valueIn(definition)).toBe('/data/iné/a.csv');
    expect(valueIn(definition, { root: '/x' }, { name: 'b', root: 'ignored' })).toBe('/x/iné/b.csv');
    expect(() => valueIn(definition, { rot: '/x' })).toThrow(/Did you mean "root"/);
    expect(jobProperties(definition).map(({ name }) => name)).toEqual(['root', 'folder']);
    expect(findParameters(definition)).toEqual([{ name: 'name', type: 'text', default: 'a', required: false }]);
  });

  test('are kept with the definition', () => {
    const box = sandbox(files);
    const [{ file, sources }] = loadDefinitions(box.path('META-INF/spring/job.xml')).definitions;
    for (const name of Object.keys(files)) fs.rmSync(box.path(name));
    expect(valueIn(loadDefinitions(file, sources).definitions[0])).toBe('/data/iné/a.csv');
  });

  test('a problem in an import has its own file and line', () => {
    const box = sandbox({
      'j.xml': withBean('<b:import resource="b.xml"/>', '<b:import resource="gone.xml"/>'),
      'b.xml': spring('', bean('scop="step"')),
    });
    expect(validateFile(box.path('j.xml')).problems.filter(({ code }) => code !== 'missing-artifact')).toMatchObject([
      { file: box.path('b.xml'), line: 2, code: 'unknown-attribute' },
      { file: box.path('j.xml'), line: 3, code: 'missing-file' },
    ]);
  });
});

test('stock beans give the launcher its file parameters, and show the library what they can do', () => {
  const copy = (output) =>
    definitionOf(
      spring(
        jsl(springChunk()),
        flatReader(`id="r" scope="step" p:resource="file:#{jobParameters['in']}"`),
        flatWriter(`id="w" scope="step" p:resource="${output}"`),
      ),
    );
  expect(findParameters(copy('#{jobParameters[out]}'))).toEqual([
    { name: 'in', type: 'input', required: true },
    { name: 'out', type: 'output', required: true },
  ]);
  const kinds = (definition) => capabilitiesOf(dirname(FILE), [definition], []).map(({ kind }) => kind);
  expect(kinds(copy('#{jobParameters[out]}'))).toEqual([]);
  expect(kinds(copy('file:fixed.csv'))).toEqual(['write']);
  const command = stock('SystemCommandTasklet', 'id="t" p:command="ls -l"');
  expect(
    kinds(
      definitionOf(spring(jsl('<step id="a"><job ref="k"/></step>'), `<job id="k">${task('b')}</job>`, command), 'j'),
    ),
  ).toEqual(['command']);
});

test('a command is split before it is substituted, so a parameter is one argument', () => {
  const xml = withBean(
    stock('SystemCommandTasklet', `id="t" scope="step" p:timeout="1500" p:command="gzip -k #{jobParameters['file']}"`),
  );
  expect(firstWork(jobOf(xml, { file: 'a b,-f' })).body.batchlet).toMatchObject({
    ref: 'command',
    properties: { program: 'gzip', 'argument.1': '-k', 'argument.2': 'a b,-f', timeout: '1.5' },
  });
});
