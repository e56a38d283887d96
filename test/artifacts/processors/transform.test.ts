import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DataError } from '../../../engine/errors.ts';
import { ORDERS } from '../../support/sandbox.ts';
import { failureOf, harness } from '../harness.ts';

/** Runs in.csv through a transform to CSV. */
async function run(files, properties, { parameters = {}, reader = {}, ...given } = {}) {
  const bench = harness(typeof files === 'string' ? { 'in.csv': files } : files, { job: { parameters }, ...given });
  const transform = await bench.create('transform', properties);
  const expectedColumns = () => transform.neededColumns;
  const { rows, columns } = await bench.read('csvReader', { path: 'in.csv', ...reader }, { expectedColumns });
  const output = await transform.open(columns);
  const rejects = [];
  const kept = rows.flatMap((row) => {
    try {
      return transform.processItem(row) ?? [];
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      rejects.push(`${error.name}: ${error.message}`);
      return [];
    }
  });
  await bench.write('csvWriter', { path: 'out.csv' }, kept, output);
  return { csv: bench.box.read('out.csv'), rejects, kept };
}

test('the orders job gives the expected file', async () => {
  const { csv } = await run(fs.readFileSync(join(ORDERS, 'orders.csv'), 'utf8'), {
    where: "status != 'cancelled'",
    select: 'order_id, date, customer, country, round(qty * price, 2) as total',
  });
  expect(csv).toBe(fs.readFileSync(join(ORDERS, 'orders.expected.csv'), 'utf8'));
});

describe('select', () => {
  test.each([
    ['*', 'id,Unit Price,country\n007,1.50,de\n'],
    ['*, upper(country) as country', 'id,Unit Price,country\n007,1.50,DE\n'],
    ['id + 1 as id, *', 'id,Unit Price,country\n8,1.50,de\n'],
    ['country, *', 'country,id,Unit Price\nde,007,1.50\n'],
    ['* except (id, country), id as code', 'Unit Price,code\n1.50,007\n'],
    ['[unit price] as price, ID,', 'price,ID\n1.50,007\n'],
    ['id * 2', 'id * 2\n14\n'],
    ['id * 2 as a, a + 1 as b, a * b as c', 'a,b,c\n14,15,210\n'],
    ['id * 2 as id, id + 1 as next', 'id,next\n14,8\n'],
    ["coalesce([Unit Price], 0) as p, null as n, 'a,b' as t", 'p,n,t\n1.50,,"a,b"\n'],
  ])('%s', async (select, expected) => {
    expect((await run('id,Unit Price,country\n007,1.50,de\n', { select })).csv).toBe(expected);
  });

  test('an output with no rows still has its header', async () => {
    expect((await run('a\n1\n', { where: 'a > 5', select: 'a * 2 as b' })).csv).toBe('b\n');
  });

  test("computed values reach a user's code with their types", async () => {
    const select = "a, a * 2 as n, a > 1 as big, null as none, date('1 Jan 2026') as day, a * 1e20 as huge";
    const { kept } = await run('a\n1.5\n', { select });
    expect(kept[0].toObject()).toEqual({ a: '1.5', n: 3, big: true, none: null, day: '2026-01-01', huge: 1.5e20 });
  });
});

describe('where and check', () => {
  test('filtered rows are not checked, and a reject names the condition and its cells', async () => {
    const { csv, rejects } = await run('s,qty,mail\nx,-1,\nok,-2,a\nok,3,\nok,4,b\n', {
      where: "s != 'x'",
      check: 'qty > 0 and mail is not null',
    });
    expect(csv).toBe('s,qty,mail\nok,4,b\n');
    expect(rejects).toEqual([
      'ValidationError: The check "qty > 0" failed: qty is "-2".',
      'ValidationError: The check "mail is not null" failed: mail is blank.',
    ]);
  });

  test('they may use a name from select, which is computed only if it is reached', async () => {
    const properties = { where: 'qty != 0 and each > 2', select: 'total / qty as each' };
    expect(await run('total,qty\n5,0\n9,3\n2,2\n', properties)).toMatchObject({ csv: 'each\n3\n', rejects: [] });
  });

  test("text with the file's own quote in it is compared unescaped", async () => {
    const { kept } = await run('a\n"5"" nail"\n"5"""" nail"\n', { where: `a = '5"" nail'` });
    expect(kept.map((row) => row.text(0))).toEqual(['5"" nail']);
  });
});

test.each([
  ['credit,debit\n10,\n,4\n', 'credit - debit as n', 'n\n10\n-4\n'],
  ['a;b\n1,5;1.200\n', 'a * b as n', 'n\n1800\n'],
  ['Sales report\n\nqty,price\n2,"£1,200.50"\n', 'qty * price as n', 'n\n2401\n'],
  ['d\n03/04/2026\n13/04/2026\n', 'date(d) as d', 'd\n2026-04-03\n2026-04-13\n'],
])('the file settles how its values are read: %j', async (input, select, expected) => {
  expect((await run(input, { select })).csv).toBe(expected);
});

test('results are right whether cells repeat or not', async () => {
  // Enough distinct cells to collide in a memo and make it stand aside, at every length around its limit.
  const cells = Array.from(
    { length: 30_000 },
    (_, row) => 'é'.repeat(row % 3) + 'x'.repeat(row % 29) + (row % (row < 9000 ? 7 : 9973)),
  );
  const { csv } = await run(`a\n${cells.join('\n')}\n"q""1"\nq""1\n`, { select: 'upper(a) as a' });
  expect(csv).toBe(`a\n${cells.join('\n').toUpperCase()}\n"Q""1"\n"Q""""1"\n`);
});

test('a cell that is rejected once is rejected each time', async () => {
  const { csv, rejects } = await run('a\n2026-01-01\nsoon\nsoon\n2026-01-01\n', { select: 'year(a) as y' });
  expect([csv, rejects.length]).toEqual(['y\n2026\n2026\n', 2]);
});

test('a declared column is read once, not again in the spelling of its file', async () => {
  const { csv } = await run('a;b\n1,234;2,5\n', { select: 'a * b as n' }, { reader: { types: 'a decimal' } });
  expect(csv).toBe('n\n3.085\n');
});

test('files of one glob may order their columns differently, but not lack one', async () => {
  const files = { '1.csv': 'a,b\n1,2\n', '2.csv': 'B,A\n30,4\n' };
  const properties = { select: 'b - a as n, source_file() as file, source_line() as line' };
  const options = { reader: { path: '?.csv' } };
  expect((await run(files, properties, options)).csv).toBe('n,file,line\n1,1.csv,2\n26,2.csv,2\n');
  expect(await failureOf(run({ ...files, '3.csv': 'a,c\n1,2\n' }, properties, options))).toMatch(/3\.csv.*"b"/);
});

test("it takes a user's items, and knows its output before the first", async () => {
  const transform = await harness().create('transform', { select: 'n * 3 as n, day + 1 as next', where: 'ok' });
  expect(transform.neededColumns).toEqual(['n', 'day', 'ok']);
  expect((await transform.open(null)).names).toEqual(['n', 'next']);
  const item = { ok: true, n: 0.1, day: new Date('2024-02-28') };
  expect(transform.processItem(item).toObject()).toEqual({ n: 0.3, next: '2024-02-29' });
  expect(transform.processItem({ ...item, ok: false })).toBeNull();
});

describe('lookup', () => {
  const rates = 'Rates for March\n\nCode;Rate;Name\nEUR;1,25;Euro\n007;2,5;Bond\n1200,50;3;Sum\n;9;None\n;8;None\n';
  const lookUp = (keys, select, file = rates, options = {}) =>
    run({ 'in.csv': `k,n\n${keys.map((key) => `${key},2.5\n`).join('')}`, 'rates.csv': file }, { select }, options);

  test('keys match as cells do, and values are read in the spelling of their own file', async () => {
    const select = "n * lookup('rates.csv', code, k, 'rate', 0) as v, lookup($file, code, k, name, '-') as name";
    const { csv } = await lookUp([' eur ', '007', '7', '1200.5', ''], select, rates, {
      parameters: { file: 'rates.csv' },
    });
    expect(csv).toBe('v,name\n3.125,Euro\n6.25,Bond\n0,-\n7.5,Sum\n0,-\n');
  });

  test('no match and no default rejects the row', async () => {
    const { rejects } = await lookUp(['USD'], "lookup('rates.csv', code, k, rate)");
    expect(rejects).toEqual(['ValidationError: "USD" is not in column "code" of rates.csv.']);
  });

  test('the file is recorded, so that a resume notices a change', async () => {
    const inputs = [];
    await lookUp(['EUR'], "lookup('rates.csv', code, k, rate), lookup('rates.csv', code, k, name)", rates, {
      recordInput: (input) => inputs.push(input),
    });
    expect(inputs).toMatchObject([{ path: expect.stringMatching(/rates\.csv$/), checksum: expect.any(Number) }]);
  });

  test.each(['excel', 'json', 'xml', 'parquet'])('the file may be %s', async (format) => {
    const bench = harness({}, { job: { parameters: {} } });
    const path = `rates.${format === 'excel' ? 'xlsx' : format}`;
    const sheet = format === 'excel' ? { sheet: 'March' } : {};
    await bench.write(`${format}Writer`, { path, ...sheet }, [
      { id: 7, rate: 1.25 },
      { id: 8, rate: 2 },
    ]);
    const select = `2 * lookup('${path}${sheet.sheet ? '#March' : ''}', id, k, rate) as n`;
    const transform = await bench.create('transform', { select });
    await transform.open(null);
    expect(transform.processItem({ k: '7.0' }).text(0)).toBe('2.5');
  });

  test('partitions of one thread read the file once, unless it changes', async () => {
    const bench = harness({ 'r.csv': 'id,v\n1,old\n' });
    let reads = 0;
    const create = (ref, properties) => (reads++, bench.create(ref, properties));
    const valueIn = async (index) => {
      const properties = { select: "lookup('r.csv', id, k, v)" };
      const transform = await bench.create('transform', properties, { partition: { index }, create });
      await transform.open(null);
      return transform.processItem({ k: 1 }).text(0);
    };
    expect([await valueIn(0), await valueIn(1), reads]).toEqual(['old', 'old', 1]);
    bench.box.write('r.csv', 'id,v\n1,newer\n');
    expect(await valueIn(2)).toBe('newer');
  });

  test('its reader takes properties', async () => {
    const files = { 'in.csv': 'k\n1\n', 'names.csv': Buffer.from('id,name\n1,Zoë\n', 'latin1') };
    const properties = { select: "lookup('names.csv', id, k, name) as name", 'lookup.encoding': 'windows-1252' };
    expect((await run(files, properties)).csv).toBe('name\nZoë\n');
  });

  test.each([
    [
      "lookup('rates.csv', code, k, rate)",
      'code,rate\na,1\nA ,2\n',
      /rates\.csv, line 3: The key "A " is in column "code" more/,
    ],
    ["lookup('rates.csv', code, k, rat)", 'code,rate\na,1\n', /"rat".*Did you mean "rate"/],
    ["lookup('rates.csv', code, k, rate)", 'code,rate\na,1\nb,2,3\n', /rates\.csv, line 3/],
    ["lookup('other.csv', code, k, rate)", '', /other\.csv/],
    ['lookup(k, code, k, rate)', '', /the same for every row/],
  ])('a fault in the set-up stops the step: %s on %j', async (select, file, message) => {
    expect(await failureOf(lookUp(['a'], select, file))).toMatch(message);
  });
});
