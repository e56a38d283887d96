import { describe, expect, test } from 'vitest';
import { failureOf, harness } from '../../harness.ts';
import { readerRestarts, writerRestarts } from '../../restart-suite.ts';

const read = (text, properties = {}) =>
  harness({ 'in.log': text }).read('lineReader', { path: 'in.log', ...properties });

async function written(items, properties = {}) {
  const h = harness();
  await h.write('lineWriter', { path: 'out.txt', ...properties }, items);
  return h.box.read('out.txt');
}

const LEVELS = { pattern: '^(?<level>[A-Z]+) (?<message>.*)' };

describe('lineReader', () => {
  test('with no pattern, gives each line whatever ends it', async () => {
    const { texts, passedOver } = await read('top\n 007 \r\n\r#c\nTotal\rlast', { skipLines: '1', comment: '#' });
    expect(texts.map(({ line }) => line)).toEqual([' 007 ', 'Total', 'last']);
    expect(passedOver).toEqual({ title: 1, blank: 1, comment: 1 });
    expect((await read('a\n\nb\n', { keepBlankLines: 'true' })).texts).toHaveLength(3);
  });

  test('a CRLF split between two windows is one line end', async () => {
    const { texts, passedOver } = await read(`${'x'.repeat((1 << 17) - 1)}\r\ny`);
    expect([texts.length, passedOver]).toEqual([2, {}]);
  });

  test.each([
    ['(a|b)[(]\\((?<n>\\d+)(?:,(?<m>\\d+))?', 'b((12', { n: '12', m: '' }],
    ['(?i)(?<=id=)(?P<id>[a-z]+)', 'ID=Ab', { id: 'Ab' }],
    ['(?<q>[\'"])(?<word>\\p{L}+)\\k<q>', '\'x" "é"', { q: '"', word: 'é' }],
  ])('%s', async (pattern, line, cells) => expect((await read(line, { pattern })).texts).toEqual([cells]));

  test('the web log presets take ordinary and odd requests', async () => {
    const log =
      '192.0.2.1 - ann [10/Oct/2026:13:55:36 -0700] "GET /a?b=c HTTP/1.1" 200 512 "-" "Agent \\"x\\""\n' +
      '2001:db8::1 - - [10/Oct/2026:13:55:37 +0000] "\\x16\\x03" 400 - "https://example.org/" "-"\n';
    const { texts } = await read(log, { preset: 'combined', types: 'time datetime' });
    expect(texts.map(Object.values)).toEqual([
      ['192.0.2.1', '', 'ann', '2026-10-10T20:55:36', 'GET', '/a?b=c', 'HTTP/1.1', '200', '512', '', 'Agent \\"x\\"'],
      ['2001:db8::1', '', '', '2026-10-10T13:55:37', '', '\\x16\\x03', '', '400', '', 'https://example.org/', ''],
    ]);
    expect((await read(log, { preset: 'common' })).texts.map(({ status }) => status)).toEqual(['200', '400']);
  });

  test('a line that does not match is rejected, skipped or appended', async () => {
    const log = 'ERROR boom\n  at a\n\n  at b\n\nINFO ok\n';
    expect((await read(log, LEVELS)).rejects.map(({ place, raw }) => [place.line, raw])).toEqual([
      [2, '  at a'],
      [4, '  at b'],
    ]);
    expect((await read(log, { ...LEVELS, unmatched: 'skip' })).passedOver).toEqual({ unmatched: 2, blank: 2 });
    expect((await read(log, { ...LEVELS, unmatched: 'append' })).texts.map(({ message }) => message)).toEqual([
      'boom\n  at a\n\n  at b',
      'ok',
    ]);
  });

  test.each([
    ['(?<a>', 'not a valid regular expression'],
    ['(\\d+)', 'needs a named group'],
    ['(?<a>x)|(?<a>y)', 'named twice'],
  ])('the pattern %s is refused', async (pattern, cause) =>
    expect(await failureOf(read('', { pattern }))).toContain(cause),
  );

  test('a pattern that never finishes fails at its line', async () => {
    const failure = await failureOf(read(`aa\n${'a'.repeat(80)}!\n`, { pattern: '^(?<x>(a+)+)$' }));
    expect(failure).toContain('in.log, line 2: The pattern did not finish');
  });
});

describe('lineWriter', () => {
  test.each([
    ['%-9s|%5S|%.2s', ['ann', 'é', 'abc'], 'ann      |    É|ab'],
    ['%.2f %.0f %f', ['1.005', '-2.5', '3'], '1.01 -3 3.000000'],
    ['%,.2f %08.2f %(d %+d', ['999999.999', '-1.5', '-5', '5'], '1,000,000.00 -0001.50 (5) +5'],
    ['%2$d%%%n%s %3$4d|', ['007', '12345678901234567890', ''], '12345678901234567890%\n007     |'],
  ])('format %s', async (format, item, line) => expect(await written([item], { format })).toBe(`${line}\n`));

  test('a template names its columns, and a lone value needs none', async () => {
    const properties = {
      template: '{{{Name}}} owes {due:%.2f}',
      headerText: 'top',
      footerText: 'end',
      lineEnd: 'crlf',
    };
    expect(await written([{ due: 5, name: '{x} %s' }], properties)).toBe('top\r\n{{x} %s} owes 5.00\r\nend\r\n');
    expect(await written([{ a: '1', b: '2' }], { format: '%s-%s', columns: 'b, a' })).toBe('2-1\n');
    expect(await written(['a', 7])).toBe('a\n7\n');
  });

  test.each([
    ['%d', '1.5', 'not a whole number'],
    ['%f', 'five', 'not a number'],
    ['%s', 'a\nb', 'holds a line break'],
  ])('%s rejects %j singly', async (format, v, cause) => {
    const rejected = { name: 'ConversionError', itemIndex: 1, message: expect.stringContaining(cause) };
    await expect(written([{ v: '1' }, { v }], { format })).rejects.toMatchObject(rejected);
  });

  test.each([
    [{}, 'needs a template'],
    [{ template: '{c}' }, 'no column "c"'],
    [{ template: '{a' }, 'stands alone'],
    [{ format: '%s%s%s' }, 'takes more values'],
    [{ format: '%tF' }, 'not a supported format'],
  ])('%o is refused', async (properties, cause) =>
    expect(await failureOf(written([{ a: 1, b: 2 }], properties))).toContain(cause),
  );
});

const TRACES = Array.from(
  { length: 3000 },
  (_, at) => `WARN é${at}\n${'  at somewhere in the program\n'.repeat(at % 5)}`,
).join('');

for (const [title, content, properties] of [
  ['an untidy log', 'top\r\nINFO a\r\n\r\nodd\r\nWARN b\r\nINFO c', { skipLines: '1' }],
  ['stack traces over many blocks', `odd\n${TRACES}`, { unmatched: 'append' }],
]) {
  readerRestarts(`lineReader on ${title}`, 'lineReader', ({ box }) => ({
    path: box.write('in.log', content),
    ...LEVELS,
    ...properties,
  }));
}

writerRestarts('lineWriter', 'lineWriter', {
  path: 'out.txt',
  template: '{id}: {name}',
  headerText: 'top',
  footerText: 'end',
});
