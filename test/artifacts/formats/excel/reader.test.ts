import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { SharedStrings } from '../../../../engine/artifacts/formats/excel/shared-strings.ts';
import { WorkbookZip } from '../../../../engine/artifacts/formats/excel/workbook-zip.ts';
import { failureOf, harness } from '../../harness.ts';
import { readerRestarts } from '../../restart-suite.ts';
import { sheetsOf, workbookOf, zipOf } from './workbooks.ts';

async function read(bytes, properties = {}, expected = []) {
  const h = harness({ [properties.path ?? 'in.xlsx']: await bytes });
  const result = await h.read('excelReader', { path: 'in.xlsx', ...properties }, { expectedColumns: () => expected });
  return { ...result, notes: h.notes };
}

async function cell(xml, options = {}) {
  const { rows } = await read(workbookOf({ S: [['v'], [xml]] }, options));
  return [rows[0].text(0), rows[0].kind(0)];
}

const styled = (value) => `<c s="1"><v>${value}</v></c>`;

afterEach(() => vi.unstubAllEnvs());

describe('cells', () => {
  test.each(['UTC', 'Pacific/Kiritimati', 'Pacific/Pago_Pago', 'America/Sao_Paulo', 'Asia/Kathmandu'])(
    'a date is the same day in %s, in either epoch',
    async (zone) => {
      vi.stubEnv('TZ', zone);
      expect(await cell(styled(45322), { formats: [14] })).toEqual(['2024-01-31', 'date']);
      expect(await cell(styled(45322), { formats: [14], from1904: true })).toEqual(['2028-02-01', 'date']);
      expect(await cell(45322)).toEqual(['45322', 'number']);
    },
  );

  test.each([
    ['45322.395833333336', 22, '2024-01-31T09:30:00', 'datetime'],
    ['45322.5', 14, '2024-01-31T12:00:00', 'datetime'],
    ['45322.99999999999', 22, '2024-02-01T00:00:00', 'datetime'],
    ['45322', 'dd.mm.yyyy', '2024-01-31', 'date'],
    ['45322', 31, '2024-01-31', 'date'],
    ['59', 14, '1900-02-28', 'date'],
    ['60', 14, '60', 'number'],
    ['61', 14, '1900-03-01', 'date'],
    ['-5', 14, '-5', 'number'],
    ['1e9', 14, '1000000000', 'number'],
    ['0.395833333333333', 20, '09:30:00', 'text'],
    ['1.5', 46, '36:00:00', 'text'],
    ['3', '0 &quot;days&quot;', '3', 'number'],
    ['7', '000', '007', 'text'],
    ['1200.5', 2, '1200.50', 'number'],
    ['1.005', 2, '1.005', 'number'],
    ['0.125', 9, '0.125', 'number'],
    ['1.1000000000000001', 0, '1.1', 'number'],
    ['0.30000000000000004', 0, '0.3', 'number'],
    ['0.33333333333333331', 0, '0.3333333333333333', 'number'],
    ['1.5E-7', 0, '0.00000015', 'number'],
    ['12345678901234567890', 0, '12345678901234567890', 'number'],
  ])('%s in format %s is %s', async (stored, format, text, kind) => {
    expect(await cell(styled(stored), { formats: [format] })).toEqual([text, kind]);
  });

  test.each([
    ['<c t="b"><v>1</v></c>', 'true', 'boolean'],
    ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', '#DIV/0!', 'text'],
    ['<c><f>1+2</f><v>3</v></c>', '3', 'number'],
    ['<c t="str"><f>A1</f><v>a&amp;b_x000D_</v></c>', 'a&b\r', 'text'],
    ['<c t="d"><v>2024-01-31T00:00:00Z</v></c>', '2024-01-31', 'date'],
    [
      '<x:c xmlns:x="u" t="inlineStr"><x:is><x:r><x:t>0</x:t></x:r><x:r><x:t>07</x:t></x:r></x:is></x:c>',
      '007',
      'text',
    ],
  ])('%s is %s', async (xml, text, kind) => expect(await cell(xml)).toEqual([text, kind]));

  test('shared strings zipped after the sheet are read, without their phonetic guides', async () => {
    const strings = ['unused', '<r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh>'];
    expect(await cell('<c t="s"><v>1</v></c>', { strings })).toEqual(['東京', 'text']);
  });

  test('shared strings that outgrow their memory come back from the disk', async () => {
    const strings = Array.from({ length: 3000 }, (_, at) => `é${at}`);
    const { box } = harness({ 'in.xlsx': await workbookOf({ S: [] }, { strings }) });
    const zip = await WorkbookZip.open(box.path('in.xlsx'));
    const shared = new SharedStrings();
    await shared.load(zip, 'xl/strings.xml', 100);
    expect(strings.map((_, at) => shared.get(at))).toEqual(strings);
    shared.close();
    zip.close();
  });

  test('a formula with no result, and a cell far outside the table, reject only their rows', async () => {
    const rows = [['a', 'b'], [1, '<c><f>A2*2</f></c>'], ...Array(400).fill([1, 2]), [1, 2, null, 'note']];
    const { texts, rejects } = await read(workbookOf({ S: rows }));
    expect(texts).toHaveLength(400);
    expect(rejects.map(({ place, message }) => `${place.line} ${message}`)).toEqual([
      expect.stringMatching(/^2 Cell B2 holds a formula that has never been calculated/),
      expect.stringMatching(/^403 Cell D403 is outside/),
    ]);
  });

  test('plain rows give what the parser gives', async () => {
    const { box } = harness();
    const text = fc.string({
      unit: fc.constantFrom('a', ' ', '\n', '\r', 'é', '&amp;', '_x0041_', '"', '<!--</row>-->'),
    });
    const anyCell = fc.oneof(
      text.map((content) => `<c t="inlineStr"><is><t xml:space="preserve">${content}</t></is></c>`),
      fc.integer().map((value) => `<c s="1" t="n"><f t="shared" si="0"/><v>${value}</v></c>`),
      fc.constantFrom(
        '<c/>',
        '<c s="1"></c>',
        '<c t="s"><v>0</v></c>',
        '<c><f>A1</f></c>',
        '<c t="b" s="0"><v>0</v></c>',
      ),
    );
    const row = fc
      .array(anyCell, { maxLength: 4 })
      .map((cells) => (cells.length ? `<row spans="1:4">${cells.join('')}</row>` : '<row/>'));
    const rowsOf = async (xml) =>
      sheetsOf(box.write('in.xlsx', await workbookOf({ S: xml }, { strings: ['s'], formats: [14] })));
    const xml = fc.sample(row, { seed: 1, numRuns: 3000 }).join('');
    expect(await rowsOf(xml)).toEqual(await rowsOf(xml.replaceAll('</row><', '</row ><')));
  });
});

const UNTIDY = [
  [null, 'Sales, January'],
  [],
  [null, 'id', ' Amount ', null, 'id'],
  [null, 'a', 1.5, 'x', 1],
  [' '],
  [null, 'b', 2],
  [null, 'Total', 3.5],
];

describe('tables', () => {
  test('a title, a margin, blank rows and a totals row are passed over and counted', async () => {
    const { texts, rows, passedOver } = await read(workbookOf({ S: UNTIDY }));
    expect(texts).toEqual([
      { id: 'a', Amount: '1.5', column3: 'x', id_2: '1' },
      { id: 'b', Amount: '2', column3: '', id_2: '' },
    ]);
    expect(rows.map((row) => row.origin().line)).toEqual([4, 6]);
    expect(passedOver).toEqual({ title: 1, blank: 2, totals: 1 });
  });

  test.each([
    [{ range: 'B3:C4' }, [{ id: 'a', Amount: '1.5' }]],
    [{ range: '$c$3:c' }, [{ Amount: '1.5' }, { Amount: '2' }, { Amount: '3.5' }]],
    [{ range: 'B4:C4', header: 'false' }, [{ column1: 'a', column2: '1.5' }]],
    [{ range: 'B6:C6', columns: 'k, n', types: 'n integer' }, [{ k: 'b', n: '2' }]],
  ])('%o', async (properties, expected) => {
    expect((await read(workbookOf({ S: UNTIDY }), properties)).texts).toEqual(expected);
  });

  const book = () =>
    workbookOf(
      {
        Secret: [['n'], [0]],
        Cover: [['Report']],
        Notes: [['note'], ['x']],
        'Q 1': [['n'], [1]],
        'Q 1 (2)': [['n'], [2]],
      },
      { hidden: ['Secret'] },
    );

  test.each([
    [{ sheet: 'q 1 ' }, ['1']],
    [{ sheet: '5' }, ['2']],
    [{ sheet: 'Q*' }, ['1', '2']],
    [{ sheet: 'Secret' }, ['0']],
    [{}, ['1']],
  ])('of several sheets, %o reads %o', async (properties, expected) => {
    expect((await read(book(), properties, ['n'])).texts.map(({ n }) => n)).toEqual(expected);
  });

  test('the choice of a sheet is noted, and a missing one is named', async () => {
    expect((await read(book())).notes[0]).toContain('began with "Notes"');
    expect(await failureOf(read(book(), { sheet: 'Nots' }))).toContain('Did you mean "Notes"?');
  });

  test('an empty sheet has no rows, and a gzipped workbook is unpacked', async () => {
    expect((await read(workbookOf({ S: [] }))).texts).toEqual([]);
    expect((await read(gzipSync(await book()), { path: 'in.xlsx.gz', sheet: 'Q 1' })).texts).toEqual([{ n: '1' }]);
  });
});

describe('files that cannot be read', () => {
  const compound = (name) =>
    Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(2040), Buffer.from(name, 'utf16le')]);
  const stored = () => workbookOf({ S: [['n'], [12345]] }, { zip: { compress: false } });

  test.each([
    ['Excel 97-2003 workbook (.xls)', () => compound('Workbook')],
    ['encrypted with a password', () => compound('EncryptedPackage')],
    ['binary workbook (.xlsb)', () => zipOf({ 'xl/workbook.bin': '' })],
    ['OpenDocument', () => zipOf({ 'content.xml': '' })],
    ['a zip archive, but not a workbook', () => zipOf({ 'a.csv': '' })],
    ['a web page', () => '<html><table>'],
    ['csvReader', () => 'a,b\n1,2\n'],
    ['The file is empty', () => ''],
    ['damaged or incomplete', async () => (await stored()).subarray(0, 500)],
    [
      'fails its checksum',
      async () => Buffer.from((await stored()).toString('latin1').replace('12345', '12346'), 'latin1'),
    ],
    ['not well formed', () => workbookOf({ S: '<row><c></row>' })],
    ['a text of row 1 is missing', () => workbookOf({ S: [['<c t="s"><v>9</v></c>']] })],
    ['row 1 comes after row 2', () => workbookOf({ S: '<row r="2"/><row r="1"/>' })],
    ['nested more than 200 deep', () => workbookOf({ S: '<a>'.repeat(300) })],
    ['declares entities', () => zipOf({ '_rels/.rels': '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>' })],
  ])('%s', async (cause, bytes) => {
    const message = await failureOf(read(bytes()));
    expect(message).toMatch(/in\.xlsx: /);
    expect(message).toContain(cause);
  });
});

const LONG = [['id', 'note'], ...Array.from({ length: 3000 }, (_, id) => (id % 500 === 9 ? [] : [id, `note ${id}`]))];

for (const [title, sheets, properties] of [
  ['an untidy sheet', { S: [...UNTIDY.slice(0, 6), [null, 'c', '<c><f>1</f></c>'], [null, 'd', 4]] }, {}],
  ['many blocks', { S: LONG }, {}],
  ['several sheets', { A: [['n'], [1], [2]], B: [], C: [['n'], [3], [4]] }, { sheet: '*' }],
]) {
  readerRestarts(`excelReader on ${title}`, 'excelReader', async ({ box }) => {
    box.write('in.xlsx', await workbookOf(sheets));
    return { path: 'in.xlsx', ...properties };
  });
}
