import fc from 'fast-check';
import { XMLValidator } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { failureOf, harness } from '../../harness.ts';
import { readerRestarts, writerRestarts } from '../../restart-suite.ts';

function read(text, properties = {}, expected = []) {
  return harness({ 'in.xml': text }).read(
    'xmlReader',
    { path: 'in.xml', ...properties },
    { expectedColumns: () => expected },
  );
}

async function written(items, properties = {}) {
  const h = harness();
  await h.write('xmlWriter', { path: 'out.xml', ...properties }, items);
  return h.box.read('out.xml');
}

describe('xmlReader', () => {
  const TWO = [{ a: '1' }, { a: '2' }];

  test.each([
    ['<r><o><a>1</a></o><o><a>2</a></o></r>', TWO],
    ['<r><o a="1"/><o a="2"/></r>', TWO],
    ['<n:r xmlns:n="u"><n:o xmlns="v"><n:a>1</n:a></n:o><o><a><![CDATA[2]]></a></o></n:r>', TWO],
    ['<!DOCTYPE r SYSTEM "r.dtd"><r><o><a>\n  1\n </a></o><!-- c --><o><a>&#50;</a></o></r>', TWO],
    ['<export><meta><by>x</by></meta><data><o><a>1</a></o><o><a>2</a></o></data></export>', TWO],
    ['<r><a>1</a><a>2</a></r>', TWO],
    ['<r><o><a>1</a></o></r>', [{ a: '1' }]],
    ['<r><data><o><a>1</a><b/></o></data></r>', [{ a: '1', b: '' }]],
    ['<orders><order><l k="1"/><l k="2"/></order></orders>', [{ l: '[{"@k":"1"},{"@k":"2"}]' }]],
    ['<r/>', []],
    ['<r><orders/></r>', []],
  ])('finds the records in %s', async (text, texts) => expect((await read(text)).texts).toEqual(texts));

  test("of several lists, the property or the job's columns choose; nothing else does", async () => {
    const text = '<r><u b="1"/><u b="2"/><o a="1"/><o a="2"/></r>';
    expect(await read(text, { record: 'r/O' })).toMatchObject({ texts: TWO, passedOver: { 'other element': 2 } });
    expect((await read(text, { record: '{urn:x}n:o' })).texts).toEqual(TWO);
    expect((await read(text, { record: 'u, o' })).texts).toHaveLength(4);
    expect((await read(text, {}, ['a'])).texts).toEqual(TWO);
    expect((await read('<r><a>1</a><a>2</a></r>', {}, ['a'])).texts).toEqual(TWO);
    expect(await failureOf(read(text))).toContain('could be "r/u" or "r/o"');
    expect(await failureOf(read(text, { record: 'customer' }))).toContain('no element <customer>');
    expect((await read('<orders/>', { record: 'order' })).texts).toEqual([]);
  });

  test('attributes, nested, missing, reordered and repeated elements all have columns', async () => {
    const { texts, rows } = await read(`<r>
      <o id="007"><id>12345678901234567890</id><p cur="EUR"> 1.50 </p><tag>a</tag></o>
      <o><to><city>Oslo &amp; Co</city></to><tag>b</tag><tag>c</tag><id xsi:nil="true"/></o>
    </r>`);
    expect(texts).toEqual([
      { '@id': '007', id: '12345678901234567890', p: ' 1.50 ', 'p.cur': 'EUR', tag: '["a"]', 'to.city': '' },
      { '@id': '', id: '', p: '', 'p.cur': '', tag: '["b","c"]', 'to.city': 'Oslo & Co' },
    ]);
    expect(rows[1].toObject().tag).toEqual(['b', 'c']);
  });

  test("a record's line is that on which its start tag opens", async () => {
    const { rows } = await read('<r>\n<o\n a="1"\r\n b="2"><!-- --></o>\n<o\n a="3"/>\n<o a="4"/></r>');
    expect(rows.map((row) => row.origin().line)).toEqual([2, 5, 7]);
  });

  test('a reject has its line and its XML, wherever the blocks end', async () => {
    const records = Array.from({ length: 3000 }, (_, at) => `<o k="é">\r\n<n>😀${'x'.repeat(at % 90)}</n></o>`);
    const { rejects } = await read(`<r>\n${records.join('\n')}</r>`, { types: 'n integer' });
    expect(rejects.map(({ place, raw }) => [place.line, raw])).toEqual(records.map((raw, at) => [2 + 2 * at, raw]));
  });

  test.each([
    ['flat', ''],
    ['with a list', '<o><l>1</l><l>2</l></o>'],
  ])('plain records give what the parser gives: %s', async (_, first) => {
    const unit = fc.constantFrom(..."aaaa1  \n\r\té😀>'", '&amp;', '&lt;', '&quot;', '&#65;', '\u0085');
    const text = fc.string({ unit, maxLength: 4 });
    const space = fc.constantFrom('', '', '\n  ', '\r\n\t', ' ', '\r');
    const leaf = (tag, attribute = '') =>
      fc.oneof(
        text.map((content) => `<${tag}${attribute}>${content}</${tag}>`),
        fc.constantFrom('', `<${tag}/>`, `<${tag} xsi:nil="true" />`, `<${tag}>1</${tag}>`),
      );
    const odd = fc.constantFrom(...Array(12).fill(''), '<!-- </o><o><a>9</a></o> -->', '<![CDATA[<o/>]]>', 'mixed');
    const record = fc
      .tuple(space, text, leaf('a'), space, odd, leaf('n:b', ' u="x"'), leaf('c'), space)
      .map(([before, k, a, between, other, b, c, after]) => {
        return `${before}<o k="${k}">${a}${between}${other}<to>${b}</to>${c}${after}</o>`;
      });
    const others = fc.constantFrom('<o/>', '<other/>', '<!-- <p/><o k="no"></o> -->');
    const records = fc.sample(fc.oneof({ arbitrary: record, weight: 30 }, others), { seed: 1, numRuns: 4000 });
    const xml = `<r>${first}${records.join('')}<o><late>1</late></o></r>`;
    const seen = async (source) => {
      const { rows, texts, passedOver } = await read(source, { record: 'o' });
      const origins = rows.map((row) => row.origin()).map(({ line, raw }) => [line, raw.replaceAll('</o >', '</o>')]);
      return { texts, origins, passedOver };
    };
    expect(await seen(xml)).toEqual(await seen(xml.replaceAll('</o>', '</o >')));
  });

  test.each([
    ['deep', `${'<d>'.repeat(190)}1${'</d>'.repeat(190)}`, 1],
    ['wide', Array.from({ length: 350 }, (_, at) => `<c${at}>1</c${at}>`).join(''), 350],
    ['too wide for a pattern', Array.from({ length: 2000 }, (_, at) => `<c${at}>1</c${at}>`).join(''), 2000],
  ])('reads many records that are %s', async (_, content, columns) => {
    const count = Math.ceil(200_000 / content.length);
    const { texts } = await read(`<r>${`<o>${content}</o>`.repeat(count)}</r>`);
    expect(texts.flatMap(Object.values).join('')).toBe('1'.repeat(count * columns));
  });

  test.each([
    ['<o><a>\x01</a></o>', 'disallowed character'],
    ['<o><a>]]></a></o>', '"]]>" is disallowed'],
    ['<o k="1" k="2"/>', 'duplicate attribute'],
    ['<o><a>1</o>', 'unexpected close tag'],
  ])('a fault among plain records has its line: %j', async (bad, cause) => {
    const failure = await failureOf(read(`<r>\n${'<o k="1">\n<a>1</a></o>\n'.repeat(9000)}${bad}</r>`));
    expect(failure).toContain('line 18002: This is not well-formed XML');
    expect(failure).toContain(cause);
  });

  test.each([
    Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><r><o a="é"/></r>', 'latin1'),
    Buffer.from('\uFEFF<?xml version="1.0" encoding="UTF-16"?><r><o a="é"/></r>', 'utf16le'),
    Buffer.from('<?xml version="1.0" encoding="utf-16"?><r><o a="é"/></r>'),
  ])('follows the declared encoding (%#)', async (bytes) => expect((await read(bytes)).texts).toEqual([{ a: 'é' }]));

  test.each([
    ['declares entities', () => '<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><r><o>&b;</o></r>'],
    ['declares entities', () => '<!DOCTYPE r [<!ENTITY a SYSTEM "other.txt">]><r><o>&a;</o></r>'],
    ['line 2: This is not well-formed XML (undefined entity)', () => '<r>\n<o>&nbsp;</o></r>'],
    ['line 2: This is not well-formed XML (an "&"', () => '<r><o><![CDATA[&]]></o>\n<o>a & b</o>\n<o>;</o></r>'],
    ['Write a plain "&" as "&amp;"', () => '<r><o>AT&T</o></r>'],
    ['cut short', () => '<r><o a="1"/>'],
    ['The file is empty', () => ''],
    ['nested more than 200 deep', () => '<a>'.repeat(100_000)],
    ['is longer than 16777216 characters', () => `<r><!--${'x'.repeat(17 << 20)}`],
    [
      'more than 10000 different elements',
      () => `<r>${Array.from({ length: 10_001 }, (_, at) => `<e${at}/>`).join('')}</r>`,
    ],
  ])('fails with: %s', async (cause, text) => expect(await failureOf(read(text()))).toContain(cause));
});

describe('xmlWriter', () => {
  test('writes a namespace prefix, attributes and awkward names', async () => {
    const properties = {
      root: 'n:all',
      record: 'n:one',
      namespace: 'urn:x',
      attributes: 'id',
      'rootAttribute.by': 'A&B',
    };
    expect(await written([{ id: '"7"', 'Unit Price': '<1', none: null }], properties)).toBe(
      `<?xml version="1.0" encoding="UTF-8"?>
<n:all by="A&amp;B" xmlns:n="urn:x">
  <n:one id="&quot;7&quot;">
    <n:Unit_x0020_Price>&lt;1</n:Unit_x0020_Price>
    <n:none></n:none>
  </n:one>
</n:all>
`,
    );
    expect(await failureOf(written([], { root: 'n:all' }))).toContain('needs the property "namespace"');
  });

  test('writes nested values as elements, with their digits', async () => {
    const item = { to: { '@k': 1, id: 2n ** 70n }, tag: ['a', ['b']] };
    expect(await written([item], { indent: 'false' })).toContain(
      '<records><record><to k="1"><id>1180591620717411303424</id></to><tag>a</tag><tag><item>b</item></tag></record></records>',
    );
  });

  test('any names and values that XML can hold come back as they were', async () => {
    const unit = fc.constantFrom(...'a0 \n\r\t<>&"\'é😀', ']]>', '_x0041_');
    const values = [
      '007',
      '12345678901234567890',
      '\n a\n',
      ...fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 }),
    ];
    const items = values.map((value) => ({ key: value, '1 <é> _x0041_': value, 'a:b': value }));
    const xml = await written(items, { attributes: 'key' });
    expect(XMLValidator.validate(xml)).toBe(true);
    expect((await read(xml)).texts).toEqual(items);
  });

  test.each(['\x01', '\uffff', '\ud800'])('a character that XML cannot hold is rejected singly: %j', async (bad) => {
    await expect(written([{ note: 'a' }, { note: bad }])).rejects.toMatchObject({
      name: 'ConversionError',
      itemIndex: 1,
      message: expect.stringMatching(/column "note" holds the character U\+/),
    });
  });
});

for (const [title, content] of [
  ['a small file', '<r>\n<head/>\n<o a="1"/>\n<o><b>2</b></o>\n<head/><o a="3"/>\n</r>'],
  [
    'many blocks',
    `<r>${Array.from({ length: 2000 }, (_, id) => `<o><a>${id}</a><b>é${'x'.repeat(id % 150)}</b></o>\n`).join('')}</r>`,
  ],
]) {
  readerRestarts(`xmlReader on ${title}`, 'xmlReader', ({ box }) => ({ path: box.write('in.xml', content) }));
}

writerRestarts('xmlWriter in UTF-16', 'xmlWriter', { path: 'out.xml', encoding: 'utf-16' });
writerRestarts(
  'xmlWriter with a namespace prefix',
  'xmlWriter',
  { path: 'out.xml', root: 'n:rows', record: 'n:row', namespace: 'urn:six' },
  { items: ['1', '2', '3', '4', '5', '6'].map((id) => ({ id })) },
);
