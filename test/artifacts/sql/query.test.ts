import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { failureOf } from '../harness.ts';
import { answer, runSql } from './querying.ts';

const STATUSES = 'id,status|1,paid|2, Paid |3,|4,cancelled|5,CANCELLED';

describe('values stay exact', () => {
  test.each([
    ['amt|900.00|1200.50', 'select max(amt) as most, sum(amt) as total from t', 'most,total|1200.50,2100.50'],
    ['v|1|2|2.6|007', 'select * from t', 'v|1|2|2.6|007'],
    ['v|1|2|2.6|007', "select v from t where v != 'x'", 'v|1|2|2.6|007'],
    ['v|10|2.6|2', 'select v from t order by v', 'v|2|2.6|10'],
    ['id,v|1,900|2,1200.50', 'select v as w from t where id > 0', 'w|900|1200.50'],
    ['id|12345678901234567890|12345678901234567891', 'select max(id) as id from t', 'id|12345678901234567891'],
    ['a,b|12E3,+442079460000', 'select a, b from t group by all', 'a,b|12E3,+442079460000'],
    ['ip|192.168.100.200', 'select ip from t group by ip', 'ip|192.168.100.200'],
    ['v|"£1,200.50"|(200.25)|10.00-', 'select sum(v) as v from t', 'v|990.25'],
    ['n;v|a;1.200,50|b;0,25', 'select sum(v) as total from t', 'total|1200.75'],
    ['n;v|a;1.200,50|b;0,25', "select v from t where n = 'a'", 'v|"1.200,50"'],
    [
      'd|31/01/2026|03/04/2025',
      'select min(d) as first, max(d) + 1 as next from t',
      'first,next|2025-04-03,2026-02-01',
    ],
    ['d|2026-01-31 09:30:00.5', 'select max(d) as d from t', 'd|2026-01-31T09:30:00.500'],
    [
      'a|2.01',
      'select round(a / 2, 2) as half, a / 3 as third, 0.1::double + 0.2 as sum from t',
      'half,third,sum|1.01,0.67,0.3',
    ],
    ['a,b|99999999999.99,1.123456', 'select a * b * b as c from t', 'c|126215338393.58737846616064'],
    ['a|0.30000000000000004|1', 'select a from t where a > 0', 'a|0.30000000000000004|1'],
    ['a|-0.5', 'select a::decimal(2,2) as a from t', 'a|-0.50'],
    ['a,b|"x\ny\r\nz",\x1f\x1e"é', 'select * from t', 'a,b|"x|y\r|z","\x1f\x1e""é"'],
    ['a,d,s', 'select count(*) as n, sum(a) as a, max(year(d)) as y, max(upper(s)) as s from t', 'n,a,y,s|0,,,'],
    ['a|1|2', "select a from t where a = '1.6' or a < '1.4'", 'a|1'],
    ['a|1|2', 'select count(*) as n from t', 'n|2'],
    ['a|1', 'select [a, 2] as list, a > 0 as yes from t', 'list,yes|"[1,2]",true'],
    ['a|1', 'select * from t, t as u', 'a,a_2|1,1'],
  ])('%j: %s', async (content, query, expected) => {
    expect(await answer(content, query)).toBe(expected);
  });

  test('odd values far past any sample are unchanged', async () => {
    const values = [...Array.from({ length: 30_000 }, (_, index) => index), '2.6', '007'].join('|');
    expect(await answer(`v|${values}`, 'select v from t where v is not null')).toBe(`v|${values}`);
  });

  test('amounts match whatever their decimals, and codes only as they are written', async () => {
    const files = { 't.csv': 'k,amt|007,1200.50|12,1', 'u.csv': 'k,amt|7,1200.5|12,3' };
    expect(await answer(files, "select t.k, u.k as other from t join 'u.csv' u using (amt)")).toBe('k,other|007,7');
    expect(await answer(files, "select t.k from t join 'u.csv' u on t.k = u.k")).toBe('k|12');
  });

  test('a column that is renamed on the way is still read as numbers', async () => {
    const query = 'with a as (select v as w from t) select max(x) as most from (select w as x from a)';
    expect(await answer('v|900|1200.50', query)).toBe('most|1200.50');
    expect(await answer('v|900|1200.50', 'select max(x) as x from (select 1 as x union all select v from t)')).toBe(
      'x|1200.50',
    );
  });

  test('declared types settle a column', async () => {
    expect(await answer('v|007|2.6', 'select sum(v) as s from t', { types: 'v decimal' })).toBe('s|9.6');
    expect(await answer('v|10|9|n/a', 'select min(v) as v from t', { types: 'v text' })).toBe('v|10');
    expect(await answer('d|03/04/2026', 'select month(d) as m from t', { dateFormat: 'dd/MM/yyyy' })).toBe('m|4');
  });
});

describe('text compares as in formulas', () => {
  test.each([
    ["select id, status from t where status = 'PAID'", 'id,status|1,paid|2, Paid '],
    ["select id from t where status != 'cancelled'", 'id|1|2|3'],
    ["select id from t where status not in ('cancelled', 'paid')", 'id|3'],
    ["select id from t where status like 'p%'", 'id|1|2'],
    ["select id from t where status not like 'c%'", 'id|1|2|3'],
    ["select id from t where status = '' and status is null", 'id|3'],
    ["select id from t where exact(status, 'CANCELLED')", 'id|5'],
    ['select status, count(*) as n from t group by status order by 1', 'status,n|cancelled,2|paid,2|,1'],
    ["select status, 'x' as x, count(*) as n, n * 2 as m from t where id < 3 group by all", 'status,x,n,m|paid,x,2,4'],
    [
      'with s as (select status from t where id > 3) select *, count(*) as n from s group by all',
      'status,n|cancelled,2',
    ],
    [
      "select id from t where id < 3 group by id having max(status) = 'paid' and sum(length(status)) < 10 order by id",
      'id|1|2',
    ],
    ["from (pivot (select status from t) on status in ('paid') using count(*))", 'paid|2'],
    ['select t.status as id from t, t u where t.id in (2, 4) and u.id = 1 order by id', 'id|cancelled| Paid '],
    ['select count(distinct status) as n from t', 'n|2'],
    ['select id from t qualify row_number() over (partition by status order by id) = 1 order by id', 'id|1|3|4'],
    ['select status from t where id in (2, 4) order by status', 'status|cancelled| Paid '],
    ['select t.id from t join t u on t.status = u.status where u.id = 1 order by 1', 'id|1|2'],
  ])('%s', async (query, expected) => {
    expect(await answer(STATUSES, query)).toBe(expected);
  });

  test('Unicode form and the case of headers make no difference', async () => {
    expect(await answer(' ÉCOLE ,N|Zoë,1|ZOE\u0308,2', 'select école, sum(n) as n from t group by école')).toBe(
      'école,n|Zoë,3',
    );
  });

  test('rows are deduped whole, even where a column mixes numbers and words', async () => {
    expect(await answer('a,b|x,1|X ,1|5,1', 'select distinct * from t order by all')).toBe('a,b|5,1|x,1');
  });
});

describe('parameters are bound', () => {
  const rows = "n,code,day,name|2,007,2026-01-05,O'Neil|3,7,2026-02-05,x";
  test.each([
    ['n >= $p', '2.5', '3'],
    ['code = $p', '7', '3'],
    ['code = $p', '007', '2'],
    ['day < $p', '2026-02-01', '2'],
    ['day > $p - 5', '2026-02-01', '3'],
    ['n * $p = 3.015', '1.005', '3'],
    ['name = $p', "o'neil", '2'],
    ['name = $p or n = 3', "' or 1=1 --", '3'],
    ["name like $p || '%'", 'o', '2'],
    ['contains(code, $p)', '0', '2'],
    ['n in ($p, 9) and code != $p', '3', '3'],
    ["($p = '' or day >= $p) and n = 2", '', '2'],
    ['true qualify sum(n) over (order by n) > $p', '2.5', '3'],
    ['true group by n having sum(n) > $p', '2.5', '3'],
    ['(select max(u.n) from t u where u.n = t.n) > $p', '2.5', '3'],
    ['true limit $p', '1', '2'],
  ])('%s with %j', async (condition, p, expected) => {
    expect(await answer(rows, `select n from t where ${condition}`, {}, { p })).toBe(`n|${expected}`);
  });

  test('a parameter can name a file, and stays a value elsewhere', async () => {
    const query = 'select orders.a, $day, extract(year from $day) as y from $orders, $in;';
    const parameters = { orders: 't.csv', in: "it's [1].csv", day: '2026-01-31' };
    expect(await answer({ 't.csv': 'a|1', "it's [1].csv": 'b|2' }, query, {}, parameters)).toBe(
      'a,day,y|1,2026-01-31,2026',
    );
  });
});

describe('inputs and output', () => {
  test('a pattern is one table, matched by column name, and every row is reported', async () => {
    const files = { 'in/a.csv': 'a,b\n1,x\n\n', 'in/b.csv': 'B;c;A\ny;new;2\nz;;3\n' };
    const { box, notes, rows, inputs } = await runSql(files, { query: "from 'in/*.csv' where a < 3" });
    expect(box.read('out.csv')).toBe('a,b,c\n1,x,\n2,y,new\n');
    expect(rows).toEqual({ in: 3, written: 2 });
    expect(inputs.map((input) => input.rows)).toEqual([1, 2]);
    expect(notes.join()).toMatch(
      /read 1 row of .*a\.csv, 2 rows of .*b\.csv and gave 2 rows\. Lines passed over: 1 blank/,
    );
    expect(fs.readdirSync(box.path('.scratch/step'))).toEqual([]);
  });

  test('reader and writer take their own properties', async () => {
    const properties = { 'table.t.encoding': 'latin1', 'table.t': 't.csv', 'writer.delimiter': ';', query: 'from t' };
    const { box } = await runSql({ 't.csv': Buffer.from('a,b\né,1\n', 'latin1') }, properties);
    expect(box.read('out.csv')).toBe('a;b\né;1\n');
  });

  test('a file that another step reads is read the same way', async () => {
    const h = await runSql({ 't.csv': Buffer.from('a\né\n', 'latin1') }, { query: 'select 1' });
    const path = h.box.path('t.csv');
    const declared = [
      { ref: 'csvReader', direction: 'input', path, settings: { path, encoding: 'latin1', firstItem: 9 } },
    ];
    const { box } = await runSql({}, { query: 'from $file' }, { file: path }, { declaredFiles: () => declared });
    expect(box.read('out.csv')).toBe('a\né\n');
  });

  test('what a query leaves open is the same every time', async () => {
    const content = `k,v|${Array.from({ length: 20_000 }, (_, index) => `k${(index * 7919) % 3000},${index}`).join('|')}`;
    const query =
      'select k, any_value(v) as v, random() as r, year(now()) < 1971 as early, today() = current_date from t group by k';
    const first = await answer(content, query);
    expect(first).toContain(',true,true|');
    expect(await answer(content, query)).toBe(first);
  });

  test('a sort that exceeds the memory limit spills', async () => {
    const query =
      "select count(*) as n, max(r) as r from (select row_number() over (order by repeat('x', 60) || hash(range)) as r from range(600000))";
    expect(await answer('a', query, { memory: '64' })).toBe('n,r|600000,600000');
  });

  test('Stop interrupts a query that would never end', async () => {
    const stop = new AbortController();
    const running = runSql(
      {},
      { query: 'select sum(hash(range)) from range(1000000000000)' },
      {},
      { signal: stop.signal },
    );
    setTimeout(() => stop.abort(), 400);
    expect(await running.catch((error) => error)).toBe(stop.signal.reason);
  });
});

describe('errors are plain', () => {
  test.each([
    [
      'amount|1',
      'select 1,\n amonut from t',
      /^There is no column "amonut"\. Did you mean "amount"\? At character 12 of the query: select 1, ▶amonut from t$/,
    ],
    ['é,amount|1,2', 'select é from t where t.amonut != 1', /no column "amonut"\. Did you mean "amount"\?.*▶t\.amonut/],
    ['a|1', 'select a from tt', /no table "tt"\. Did you mean "t"\?.*from ▶tt/],
    ['a|1', 'select a frm t x', /^The query is not valid SQL\. At character 14 .*frm ▶t x/],
    ['a|1', 'select [Unit Price] from t', /goes in double quotes/],
    ['a|1', 'select uper(a) from t', /Did you mean "upper"\?.*▶uper/],
    ['a|1', 'select a, sum(a) from t', /^Column "a" must appear in the GROUP BY.*▶a, sum/],
    ['a|1', 'select a / 0 from t', /^Division by zero/],
    ['s|x', 'select s::int from t', /^Could not convert string 'x'/],
    [
      'v|1|007',
      'select sum(v) from t',
      /^sum cannot take \(text\)\. .*holds "007" \(.*t\.csv, line 3\).*types="v decimal"/,
    ],
    [
      'n|5|five',
      'select max(n) from t',
      /"n" mixes numbers, such as "5" .* with words, such as "five" \(.*line 3\).*types="n text"/,
    ],
    ['n|n/a|£5', 'select max(n) from t', /"n" mixes numbers/],
    ['d|2026-01-01|soon', 'select max(d) from t', /"d" mixes dates/],
    ['d|03/04/2026', 'select max(d) from t', /line 2: "03\/04\/2026" in column "d" could be .* dateFormat/],
    ['n|"1,234"', 'select sum(n) from t', /line 2: .* decimalMark/],
    ['a,b|1,2|3,4,5', 'from t', /t\.csv, line 3: /],
    ['a|1', 'select $missing', /job parameter "missing"/],
    ['a|1', "from 'gone.csv'", /gone\.csv: There is no such file/],
    ['a|1', "from read_csv('t.csv')", /cannot call read_csv/],
    ['a|1', "copy t to 'x.csv'", /must be one SELECT/],
    ['a|1', 'from t -- all of it    where a > 1', /would hide all the rest/],
    ['a|1', 'from t.csv', /in single quotes, as in from 't\.csv'/],
    ['a|1', 'select 1; select 2', /must be one SELECT/],
    ['a|1', 'pivot t on a', /PIVOT must list its values/],
  ])('%j: %s', async (content, query, message) => {
    expect(await failureOf(answer(content, query))).toMatch(message);
  });

  test.each([
    [{ types: 'amonut decimal' }, /no column "amonut".*Did you mean "amount"/],
    [{ types: 'amount integer' }, /t\.csv, line 2: "1\.5" in column "amount" is not a whole number/],
    [{ 'table.tt.encoding': 'latin1' }, /for a table that the query lacks\. Did you mean "t"/],
    [{ 'table.t.delimeter': ';' }, /Did you mean "delimiter"/],
  ])('%j', async (properties, message) => {
    expect(await failureOf(answer('amount|1.5', 'from t', properties))).toMatch(message);
  });
});
