import { describe, expect, test } from 'vitest';
import { messageOf } from '../../../../engine/errors.ts';
import { failureOf, harness } from '../../harness.ts';

function read(content, properties = {}, expected = []) {
  return harness({ 'in.csv': content }, { expectedColumns: () => expected }).read('csvReader', {
    path: 'in.csv',
    ...properties,
  });
}

/** The header, then the rows. */
async function tableOf(...args) {
  const { columns, texts, rejects } = await read(...args);
  expect(rejects).toEqual([]);
  return [columns.names, ...texts.map((row) => columns.names.map((name) => row[name]))].map((cells) => cells.join('|'));
}

const CLEAN = ['id|name|amount', '1|bolt|5', '2|nut|7'];

describe('a file as people save it gives the rows of a clean one', () => {
  test.each([
    ['semicolons', 'id;name;amount\n1;bolt;5\n2;nut;7\n', {}],
    ['tabs', 'id\tname\tamount\n1\tbolt\t5\n2\tnut\t7\n', {}],
    ['bars', 'id|name|amount\n1|bolt|5\n2|nut|7\n', {}],
    ['a space after each separator', 'id, "name", amount\n1, "bolt", 5\n2,nut, 7\n', {}],
    ['spaces around names', ' id ,name  ,amount \n1,bolt,5\n2,nut,7\n', {}],
    ['CRLF and a byte order mark', '\uFEFF"id",name,amount\r\n1,bolt,5\r\n2,nut,7\r\n', {}],
    ['CR, and no last line end', 'id,name,amount\r1,bolt,5\r2,nut,7', {}],
    ['spaces after closing quotes', 'id,name,amount\n"1" ,"bolt"  ,"5" \n2,nut,7\n', {}],
    ['a sep= line', 'sep=^\nid^name^amount\n1^bolt^5\n2^nut^7\n', { 'separator hint': 1 }],
    ['blank and separator-only rows', '\nid,name,amount\n,,\n1,bolt,5\n \n2,nut,7\n"","",""\n\x1a', { blank: 5 }],
    ['padding after the last column', 'id,name,amount,,\n1,bolt,5,,\n2,nut,7\n', {}],
    ['a separator after each row', 'id,name,amount\n1,bolt,5,\n2,nut,7,\n', {}],
    ['a title', 'Parts, March\n\nid;name;amount\n1;bolt;5\n2;nut;7\n', { title: 1, blank: 1 }],
    ['padded titles', 'Parts,,\nMade on,2026-03-01,\nid,name,amount\n1,bolt,5\n2,nut,7\n', { title: 2 }],
    ['a pivot table’s totals row', 'id;name;amount\n1;bolt;5\n2;nut;7\nGesamtergebnis;;12\n', { totals: 1 }],
    [
      'a totals row with footnotes',
      'id,name,amount\n1,bolt,5\n2,nut,7\nTotal,,12\n\nExported 08/01/2027,,\nPage 1 of 1\n',
      { totals: 1, blank: 1, footnote: 2 },
    ],
    ['a totals row', 'id,name,amount\n1,bolt,5\n2,nut,7\n,Total:,12.00\n\n', { totals: 1, blank: 1 }],
  ])('%s', async (_, content, passedOver) => {
    for (const expected of [[], ['AMOUNT'], ['name', 'id']]) {
      expect(await tableOf(content, {}, expected)).toEqual(CLEAN);
      expect((await read(content, {}, expected)).passedOver).toEqual(passedOver);
    }
  });
});

test.each([
  ['a line that starts with # is a row', 'tag\nred\n#ff0000\nblue\n', {}, ['tag', 'red', '#ff0000', 'blue']],
  ['unless comments are declared', '# x,"y\ntag\nred\n#ff0000\nblue\n', { comment: '#' }, ['tag', 'red', 'blue']],
  ['a late line never changes the separator', 'item\nbolt\nnut;washer\n', {}, ['item', 'bolt', 'nut;washer']],
  ['one column keeps its commas', 'n\n1,5\n2,5\n', {}, ['n', '1,5', '2,5']],
  ['in one column, a blank line between rows is a value', 'n\n1\n\n2\n""\n\n\n', {}, ['n', '1', '', '2', '']],
  ['values keep their spaces and zeros', 'a,b\n 007, x \n', {}, ['a|b', ' 007| x ']],
  ['a stray quote is a character', 'a,b\n5" pipe,x"y"\n', {}, ['a|b', '5" pipe|x"y"']],
  ['commas in a semicolon file', 'a;b, net\n1,5;x\n', {}, ['a|b, net', '1,5|x']],
  ['repeated and empty names', 'a,A,,a_2,a\n1,2,3,4,5\n', {}, ['a|A_3|column3|a_2|a_4', '1|2|3|4|5']],
  ['names in place of a header', '1;x\n2;y\n', { columns: 'id, name' }, ['id|name', '1|x', '2|y']],
  ['names over a header', 'a,b\n1,x\n', { columns: 'id,name', header: 'true' }, ['id|name', '1|x']],
  ['no header', '1,x\n', { header: 'false' }, ['column1|column2', '1|x']],
  ['lines to skip', '"open\r\nx,y,z\na,b\n1,2\n', { skipLines: '2' }, ['a|b', '1|2']],
  ['another quote', "a,b\n'x,''y',\"z\n", { quote: "'" }, ['a|b', 'x,\'y|"z']],
  ['no quote', 'a\tb\n"x\t"y\n', { quote: 'none', delimiter: 'tab' }, ['a|b', '"x|"y']],
  ['a header alone', 'a,b', {}, ['a|b']],
  ['a firm called Total', 'firm,land,n\nBP,GB,5\nTotal,FR,5\n', {}, ['firm|land|n', 'BP|GB|5', 'Total|FR|5']],
  ['a totals row that is wanted', 'a,n\nx,5\nTotal,5\n', { trailer: 'none' }, ['a|n', 'x|5', 'Total|5']],
])('%s', async (_, content, properties, table) => {
  expect(await tableOf(content, properties)).toEqual(table);
});

test("the job's names settle a header that shape alone does not", async () => {
  const content = 'Customers\nname,town\nAda,York\nLi,Hull\n';
  expect(await tableOf(content, {}, ['town'])).toEqual(['name|town', 'Ada|York', 'Li|Hull']);
  expect(await tableOf(content, {}, ['customers'])).toHaveLength(4);
  expect(await failureOf(read(content))).toMatch(/line 1: .* header on line 2\. .*skipLines to 0 .* or to 1/);
});

test('a value that equals an expected name does not become the header', async () => {
  expect(await tableOf('id,kind\n1,x\n2,status\n3,y\n', {}, ['status'])).toHaveLength(4);
});

test('a row of group names above the header is a title', async () => {
  expect(await tableOf('Who,,How much,\nid,name,qty,price\n1,bolt,2,3\n')).toEqual(['id|name|qty|price', '1|bolt|2|3']);
});

test('a date order that shows only late in the head is settled', async () => {
  const { texts } = await read(`day,n\n${'01/02/2026,1.5\n'.repeat(500)}13/02/2026,1.5\n`, { types: 'day date' });
  expect(texts[0].day).toBe('2026-02-01');
});

test('a header past the first block is found', async () => {
  const names = Array.from({ length: 12_000 }, (_, index) => `name${index}`);
  expect((await read(`${names}\n${names.map((_, index) => index)}\n`)).texts[0].name11999).toBe('11999');
});

test.each(['', '\uFEFF', '\n\n'])('the empty file %j has no rows', async (content) => {
  expect(await read(content)).toMatchObject({ entries: [], columns: null });
});

test('an empty file fails a job that needs its columns, unless it is one of a pattern', async () => {
  expect(await failureOf(read('\n', {}, ['id']))).toMatch(/in\.csv: This file is empty/);
  expect((await read('\n', { path: '*.csv' }, ['id'])).entries).toEqual([]);
});

test('a bad row is rejected with its line and text, and reading goes on', async () => {
  const { texts, rejects } = await read('id,note\n1,"up\ndown"\n2\n3,Smith, John\n4,"a"b\n5,x,\n6,ok\n');
  expect(texts.map(({ id }) => id)).toEqual(['1', '6']);
  expect(rejects.map(({ name, place, raw }) => [name, place.line, raw])).toEqual([
    ['ParseError', 4, '2'],
    ['ParseError', 5, '3,Smith, John'],
    ['ParseError', 6, '4,"a"b'],
    ['ParseError', 7, '5,x,'],
  ]);
  expect(messageOf(rejects[1])).toMatch(/in\.csv, line 5: This row has 3 cells, and there should be 2/);
  expect(rejects[2].message).toMatch(/Cell 2 has text after its closing quote/);
});

test.each([
  ['an unclosed quote', 'a,b\n1,2\n3,"x\n4,y\n', /line 3: A quote opens on this line and is not closed/],
  ['one that a later cell seems to close', 'a,b\n1,"x\n2,y\n3,"z"\n', /line 2: A quote opens/],
  ['one in the header', 'a,"b\n1,2\n', /line 1: A quote opens/],
  [
    'one in a large file',
    `a,b\n1,"x\n${'2,y\n'.repeat(5 << 20)}`,
    /line 2: .* longer than 16 MB\. Most likely a quote/,
  ],
  ['too many columns', `${'a,'.repeat(20_000)}a\n`, /line 1: .* more than 20000 columns/],
  [
    'a totals row that does not add up',
    'a,n\nx,5\nTotal,6\n',
    /line 3: .* gives 6 for "n", .* add up to 5\. .*trailer/,
  ],
  ['a totals row that does not add up, over a footnote', 'a,n\nx,5\nTotal,6\nDraft,\n', /line 3: .* Remove it/],
  ['a title over columns named after years', 'Sales\n\nland,2025,2026\nDE,1,2\n', /line 1: .* header on line 3/],
  ['a workbook', Buffer.from('PK\x03\x04rest'), /excelReader/],
])('%s fails the step', async (_, content, message) => {
  expect(await failureOf(read(content))).toMatch(message);
});

test('the head settles how numbers and dates are spelled, unless properties do', async () => {
  const content = 'day;amount\n31.01.2026;1.200,50\n01.02.2026;1.000\n';
  const types = 'day date, Amount decimal';
  expect(await tableOf(content, { types })).toEqual(['day|amount', '2026-01-31|1200.50', '2026-02-01|1000']);
  const { texts, rejects } = await read(content, { types, dateFormat: 'MM.dd.yyyy', decimalMark: '.' });
  expect(texts).toEqual([{ day: '2026-01-02', amount: '1.000' }]);
  expect(rejects[0]).toMatchObject({ name: 'ConversionError', place: { line: 2 }, raw: '31.01.2026;1.200,50' });
  expect(await failureOf(read(content, { types: 'amont decimal' }))).toMatch(/in\.csv: .*Did you mean "amount"/);
});

test("a user's code gets a plain object, whatever the names", async () => {
  const [row] = (await read('__proto__,é b\n"x""y",Zoë\n')).rows;
  expect(Object.entries(row.toObject())).toEqual([
    ['__proto__', 'x"y'],
    ['é b', 'Zoë'],
  ]);
});

test('titles as wide as the table are not taken for its header', async () => {
  const content = 'Exported by;Ann\nOn;2026-01-05\n\nid;amt\n1;2\n2;3\n';
  expect(await failureOf(read(content))).toMatch(/line 1: .* header on line 4\. .*skipLines to 0 .* or to 3/);
  expect((await read(content, { skipLines: '3' })).texts).toHaveLength(2);
});

test.each([
  ['a row of words', 'name;score\nAnn;1\n\nBob;absent\nCy;3\nDi;4\n', 4],
  ['double spacing', 'name;score\n\nAnn;absent\n\nBob;3\n\nCy;4\n', 3],
])('a blank line before %s makes no second header', async (_, content, rows) => {
  expect((await read(content)).texts).toHaveLength(rows);
});
