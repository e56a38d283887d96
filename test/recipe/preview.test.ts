import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { formula, kitchen, lookup } from './support.ts';

const LOG = '10.0.0.1 - - [10/Oct/2026:13:55:36 +0000] "GET /a HTTP/1.1" 200 12\n';
const RUSSIAN = 'город;клиент\nМосква;Иванов Пётр Сергеевич\nСанкт-Петербург;Смирнова Анна Ивановна\n';

test('finds the reader, encoding and columns of files as people save them', async () => {
  const cases = {
    'titled.csv': ['Sales in March\n\nid;qty;note\n007;1,5;a\n8;2,25;b\n', 'csvReader', ['007', '1,5', 'a']],
    'packed.tsv.gz': [gzipSync('a\tb\n1\t2\n'), 'csvReader', ['1', '2']],
    'russian.csv': [iconv.encode(RUSSIAN, 'windows-1251'), 'csvReader', ['Москва', 'Иванов Пётр Сергеевич']],
    'western.csv': [
      iconv.encode('name,city\nZoë Müller,Köln\nRené,Besançon\n', 'windows-1252'),
      'csvReader',
      ['Zoë Müller', 'Köln'],
    ],
    'nested.json': ['{"data":[{"id":1,"at":{"city":"Oslo"}}]}', 'jsonReader', ['1', 'Oslo']],
    'list.xml': ['<all><one id="1"><n>a</n></one><one id="2"><n>b</n></one></all>', 'xmlReader', ['1', 'a']],
    'ledger.txt': [
      'id   name        due\n007  Ann Lee     12\n008  Bob Ray     5\n',
      'fixedWidthReader',
      ['007', 'Ann Lee', '12'],
    ],
    'web.log': [LOG + LOG, 'lineReader', expect.arrayContaining(['GET', '/a', '200'])],
  };
  const box = await kitchen(Object.fromEntries(Object.entries(cases).map(([name, [content]]) => [name, content])));
  for (const [name, [, reader, cells]] of Object.entries(cases)) {
    const { recipe, sample } = await box.start(name);
    expect([name, recipe.input.reader, sample.rows[0]?.cells]).toEqual([name, reader, cells]);
  }
});

test('converts only what is surely a number or a date, and asks where there are two readings', async () => {
  const box = await kitchen({
    'sure.csv':
      'code;phone;price;day;share\n007;555 123 456;1.200,50;31.01.2026;5%\n12;555 123 457;3,5;01.02.2026;7%\n',
    'open.csv': 'due,amount\n03/04/2026,"1,234"\n05/06/2026,"2,500"\n',
  });
  const sure = (await box.start('sure.csv')).sample;
  expect(sure.columns.map(({ type }) => type)).toEqual(['text', 'asIs', 'decimal', 'date', 'asIs']);
  expect(sure.questions).toEqual([]);
  const open = (await box.start('open.csv')).sample;
  expect(open.columns.map(({ type }) => type)).toEqual(['asIs', 'asIs']);
  expect(open.questions.map(({ setting, answers }) => [setting, ...answers.map(({ reading }) => reading)])).toEqual([
    ['usualDateOrder', '2026-04-03', '2026-03-04'],
    ['usualDecimalMark', '1234', '1.234'],
  ]);
});

test('takes Latin text for Western European unless it is clearly something else', async () => {
  const cases = [
    ['id;name;city\n1;Peña;Madrid\n2;Muñoz;Sevilla\n3;Lopez;Bilbao\n', 'windows-1252'],
    ['Text;Ort;Betrag\nMiete;Köln;10,50 €\nStrom;Köln;20,00 €\n', 'windows-1252'],
    ['imie;miasto\nŁukasz Wiśniewski;Kraków\nMałgorzata Dąbrowska;Łódź\n', 'windows-1250'],
    ['jmeno;mesto\nJiří Dvořák;Plzeň\nTomáš Černý;České Budějovice\nPetr Novák;Přerov\n', 'windows-1250'],
  ];
  const box = await kitchen({});
  for (const [at, [text, encoding]] of cases.entries()) {
    const path = box.write(`${at}.csv`, iconv.encode(text, encoding));
    expect([text, (await box.call('guessSource', { path })).settings.encoding]).toEqual([text, encoding]);
  }
});

test('reads what is typed into a filter as the file spells it, and refuses what has two readings', async () => {
  const box = await kitchen({
    'rent.csv': 'id;rent;since\na;1.250;15.01.2026\nb;980,50;01.03.2026\nc;0,1;02.03.2026\n',
  });
  const { recipe } = await box.start('rent.csv');
  async function kept(column, test, value) {
    const { problems, rows } = await box.shape({
      ...recipe,
      filters: [{ id: 'f', column: `file:${column}`, test, value }],
    });
    return (
      problems[0]?.message ?? rows.flatMap(({ outcome, cells }) => (outcome === 'written' ? cells[0] : [])).join('')
    );
  }
  expect(await kept('rent', '>', '1.000')).toBe('1.000 can be read in two ways. Type 1 or 1000.');
  expect(await kept('rent', '=', '1.125')).toMatch('Type 1,125 or 1125.');
  expect(await kept('rent', '>', '1.000,00')).toBe('a');
  expect(await kept('rent', '>', '1,250')).toBe('ab');
  expect(await kept('rent', '<', '0.125')).toBe('c');
  expect(await kept('rent', '=', '980.5')).toBe('b');
  expect(await kept('since', '>=', '01.03.2026')).toBe('bc');
});

test('says what sets each file of a folder apart', async () => {
  const box = await kitchen({
    'in/a.csv': 'id,name\n1,a\n',
    'in/b.csv': 'Branch B\nname;id;note\nb;2;x\n',
    'in/c.csv': 'id,name\n3,c\n',
    'in/d.csv': 'id\n4\n',
    'in/e.csv': '',
    'in/read me.txt': 'Notes',
    'mixed/a.csv': iconv.encode('name\nZoë Müller\n', 'windows-1252'),
    'mixed/b.csv': 'name\nZoë\n',
  });
  const { recipe, sample } = await box.start('in');
  expect(recipe.input.path).toBe(box.path('in/*.csv'));
  expect(sample.files.slice(1)).toMatchObject([
    { delimiter: ';', linesAbove: 1, extra: ['note'] },
    { delimiter: ',', lacks: [] },
    { lacks: ['name'] },
    { lacks: [] },
  ]);
  expect(sample.leftOut).toEqual(['read me.txt']);
  expect(sample.rows.map(({ cells }) => cells.join())).toEqual(['1,a', '2,b', '3,c', '4,']);
  expect((await box.shape(recipe)).problems).toEqual([
    { about: 'file:name', message: expect.stringContaining('d.csv') },
  ]);
  expect((await box.start('in/a.csv', 'in/c.csv')).sample.fileCount).toBe(2);
  expect((await box.start('mixed')).sample.files[1].problem.code).toBe('mixed-encodings');
});

test('refuses what holds no rows, and says which it is', async () => {
  const box = await kitchen({ 'old.xls': 'x', 'photos/a.png': 'x', 'broken.xlsx': 'not a zip' });
  await expect(box.start('old.xls')).rejects.toThrow('Save it as an Excel workbook');
  await expect(box.start('photos')).rejects.toThrow('This folder holds no CSV');
  await expect(box.start('gone.csv')).rejects.toThrow('no such file');
  expect((await box.start('broken.xlsx')).sample.files[0].problem.message).toContain('broken.xlsx');
});

test('shows what becomes of each row, and marks a fault at its character while the rest still shows', async () => {
  const box = await kitchen({
    'sales.csv': 'sku,qty,status\nA,2,ok\nZ,1,void\nZ,1,ok\nA,two,ok\n',
    'prices.csv': 'sku,price\nA,1.50\n',
    'twice.csv': 'sku,size\nA,1\nA,2\n',
  });
  const { recipe } = await box.start('sales.csv');
  recipe.filters = [{ id: 'f', column: 'file:status', test: '!=', value: 'void' }];
  recipe.columns.push(
    lookup('price', box.path('prices.csv'), 'sku', 'sku'),
    lookup('size', box.path('twice.csv'), 'sku', 'sku'),
    formula('slip', '=round(qyt, 2)'),
    formula('open', '1, 2 as smuggled'),
    formula('total', 'qty * price'),
  );
  const { rows, problems, examples } = await box.shape(recipe);
  expect(problems.map(({ about, at }) => [about, at])).toEqual([
    ['open', 1],
    ['size', undefined],
    ['slip', 7],
  ]);
  expect(rows.map(({ outcome }) => outcome)).toEqual(['written', 'filtered', 'rejected', 'rejected']);
  expect(rows[3].fault).toEqual({ reason: '"two" in column "qty" is not a number.', cell: 1 });
  expect(examples.total).toEqual([{ from: '2 · 1.50', to: '3' }]);
  await expect(box.call('saveRecipe', { recipe })).rejects.toMatchObject({ code: 'bad-recipe' });
});

test('a preview of a long JSON or XML file stops short of its end, and the job loses no late column', async () => {
  const pad = 'x'.repeat(1000);
  const box = await kitchen({
    'long.jsonl': `${`{"id":1,"pad":"${pad}"}\n`.repeat(5000)}{"id":2,"late":"here"}\n`,
    'cut.xml': `<all>${`<one><pad>${pad}</pad></one>`.repeat(5000)}<one`,
  });
  expect((await box.start('cut.xml')).sample.rows).toHaveLength(100);
  const { recipe } = await box.start('long.jsonl');
  expect(recipe.columns.map(({ name }) => name)).toEqual(['id', 'pad']);
  recipe.columns[1].keep = false;
  await box.cook(recipe);
  expect(box.read('out/result.csv')).toMatch(/^id,late\n[^]*\n2,here\n$/);
});

test('a cancelled preview ends, and the next one works', async () => {
  const box = await kitchen({});
  const source = { path: box.path('in.csv'), reader: 'csvReader', settings: {} };
  await box.call('expectPreviews');
  const [cancelled] = await Promise.allSettled([
    box.call('sampleSource', { source, asker: 'me' }),
    box.call('cancelPreviews', { asker: 'me' }),
  ]);
  expect(cancelled.reason.code).toBe('cancelled');
  expect((await box.call('sampleSource', { source })).rows).toHaveLength(6);
});
