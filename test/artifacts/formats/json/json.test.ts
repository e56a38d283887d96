import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FAILED, FLAGS, JsonScanner, SPAN } from '../../../../engine/artifacts/formats/json/scanner.ts';
import { failureOf, harness, nextEntry, stored } from '../../harness.ts';
import { readerRestarts, writerRestarts } from '../../restart-suite.ts';

function read(text, properties = {}, expected = []) {
  const { path = 'in.json' } = properties;
  return harness({ [path]: text }).read('jsonReader', { ...properties, path }, { expectedColumns: () => expected });
}

async function written(items, path = 'out.jsonl') {
  const h = harness();
  await h.write('jsonWriter', { path }, items);
  return h.box.read(path);
}

describe('the scanner', () => {
  const scans = (text) => {
    const scanner = new JsonScanner(Buffer.from(text));
    const end = scanner.record(scanner.skipSpace(0));
    return end !== FAILED && scanner.skipSpace(end) === scanner.end;
  };
  const parses = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };

  test('accepts a mutated document exactly when JSON.parse does', () => {
    const mutation = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...'{}[]",:\\u0-+.eE \n\x01tn'));
    const property = fc.property(fc.json(), mutation, (json, [where, drop, put]) => {
      const at = where % (json.length + 1);
      const text = json.slice(0, at) + put + json.slice(at + drop);
      expect(scans(text), text).toBe(parses(text));
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  test('scans a record that is nearly like the one before as it would scan it alone', () => {
    const model = '{"id": 12,"name":"é\\n" ,"to":{"a":[1]}}';
    const outcome = (scanner, start) => {
      const base = scanner.size;
      const end = scanner.record(start);
      const spans = Array.from(scanner.spans.subarray(base, scanner.size)).filter((_, at) => at % SPAN !== FLAGS);
      return end === FAILED ? [scanner.faultAt, scanner.expected] : [end, spans];
    };
    const mutation = fc.tuple(fc.nat(model.length), fc.nat(3), fc.constantFrom('', ...'{}[]",:\\0e x'), fc.nat(30));
    const property = fc.property(mutation, ([at, drop, put, cut]) => {
      const whole = model + model.slice(0, at) + put + model.slice(at + drop);
      const bytes = Buffer.from(cut < 20 ? whole : whole.slice(0, 19 - cut));
      const primed = new JsonScanner(bytes);
      const start = primed.record(0);
      expect(outcome(primed, start)).toEqual(outcome(new JsonScanner(bytes), start));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test('takes any start of a document for unfinished, not for faulty', () => {
    const bytes = Buffer.from('{"a\\u00e9\\n" : [-0.5e+10, true, null, {"é": false}], "b":"\\\\"}');
    for (let length = 0; length < bytes.length; length++) {
      const scanner = new JsonScanner(bytes.subarray(0, length));
      expect([scanner.record(0), scanner.faultAt]).toEqual([FAILED, length]);
    }
  });

  test('gives the values that JSON.parse gives, over many windows', async () => {
    const values = fc.sample(fc.jsonValue({ stringUnit: 'binary' }), { seed: 2, numRuns: 2500 });
    const text = JSON.stringify(
      values.map((v) => ({ v })),
      null,
      1,
    );
    expect(text.length).toBeGreaterThan(1 << 17);
    expect((await read(text)).rows.map((row) => row.toObject())).toEqual(JSON.parse(text));
  });
});

describe('jsonReader', () => {
  const TWO = [{ a: '1' }, { a: '2' }];

  test.each([
    '[{"a":1},{"a":2}]',
    '\uFEFF [\r\n  {\r\n "a": 1 },\r\n  {"a":2}\r\n]\r\n',
    '{"a":1}\n\n{"a":2}',
    '{"a":1},\r{"a":2},\r',
    '{\n "a": 1\n}\n{\n "a": 2\n}\n',
    '{"a":1}{"a":2}',
    '[{"a":1}]\n[{"a":2}]\n',
    '{"count":2,"tags":["x"],"errors":[],"result":{"orders":[{"a":1},{"a":2}]},"next":null}',
    '[{"a":1},{"A ":2}]',
  ])('finds the records in %j', async (text) => expect((await read(text)).texts).toEqual(TWO));

  test.each([
    ['[]', []],
    ['{"data":[]}', []],
    ['{"a":1}', [{ a: '1' }]],
    ['[1,"x"]', [{ value: '1' }, { value: 'x' }]],
    [
      '[[1,2],[3]]',
      [
        { column1: '1', column2: '2' },
        { column1: '3', column2: '' },
      ],
    ],
    ['[{"a":1,"A":2,"":3,"__proto__":4}]', [{ a: '1', A: '2', unnamed: '3', ['__proto__']: '4' }]],
  ])('%s', async (text, texts) => expect((await read(text)).texts).toEqual(texts));

  test("of several lists, the property or the job's columns choose; nothing else does", async () => {
    const text = '{"users":[{"b":0}],"orders":[{"a":1},{"a":2}]}';
    expect((await read(text, { records: 'orders' })).texts).toEqual(TWO);
    expect((await read(text, {}, ['a'])).texts).toEqual(TWO);
    expect((await read('{"a":1,"lines":[{"b":0}]}', {}, ['a'])).texts).toEqual([{ a: '1', lines: '[{"b":0}]' }]);
    expect(await failureOf(read(text))).toContain('could be in "users" or "orders"');
    expect(await failureOf(read('{"data":[],"errors":[{"b":0}]}'))).toContain('could be in');
    expect(await failureOf(read(text, { records: 'order' }))).toContain('Did you mean "orders"?');
  });

  test('keys may be missing or reordered, and one that first appears late is a column from the start', async () => {
    const { texts, columns } = await read(`${'{"a":1,"b":2}\n'.repeat(20_000)}{"b":3}\n{"c":5,"a":4}\n`);
    expect(columns.names).toEqual(['a', 'b', 'c']);
    expect(texts.slice(-2)).toEqual([
      { a: '', b: '3', c: '' },
      { a: '4', b: '', c: '5' },
    ]);
  });

  test('a later file of a pattern may lack a key', async () => {
    const h = harness({ '1.json': '[{"a":1,"b":2}]', '2.json': '[{"b":3}]' });
    expect((await h.read('jsonReader', { path: '*.json' })).texts[1]).toEqual({ a: '', b: '3' });
  });

  test('numbers keep their digits, and nested values their JSON', async () => {
    const { texts, rows } = await read(
      '[{"id":12345678901234567890,"p":1.10,"e":15E-1,"c":"007","n":{"k": [1.0, "a b"]},"z":null}]',
    );
    expect(texts).toEqual([
      { id: '12345678901234567890', p: '1.10', e: '1.5', c: '007', n: '{"k":[1.0,"a b"]}', z: '' },
    ]);
    expect(rows[0].toObject()).toEqual({
      id: '12345678901234567890',
      p: 1.1,
      e: 1.5,
      c: '007',
      n: { k: [1, 'a b'] },
      z: null,
    });
  });

  test('flatten gives nested members columns of their own', async () => {
    const text = '{"id":1,"to":{"city":"Oslo","geo":{"lat":5}},"l":[1]}\n'.repeat(2) + '{"to":{"zip":"007"},"id":2}';
    expect((await read(text, { flatten: 'true' })).texts.slice(1)).toEqual([
      { id: '1', 'to.city': 'Oslo', 'to.geo.lat': '5', l: '[1]', 'to.zip': '' },
      { id: '2', 'to.city': '', 'to.geo.lat': '', l: '', 'to.zip': '007' },
    ]);
  });

  test('a bad line costs only itself', async () => {
    const { texts, rejects } = await read('{"a":\n{"a":1}\n{"a":1,"a":2}\n7\n{"a":NaN}\n{"a":2}\n', {
      path: 'in.jsonl',
    });
    expect(texts).toEqual(TWO);
    expect(rejects.map(({ place, raw, message }) => [place.line, raw, message])).toEqual([
      [1, '{"a":', expect.stringContaining('it ends where a value should follow')],
      [3, '{"a":1,"a":2}', expect.stringContaining('the key "a" twice')],
      [4, '7', expect.stringContaining('not an object')],
      [5, '{"a":NaN}', expect.stringContaining('Write null')],
    ]);
  });

  test.each([
    [
      'line 2: This is not valid JSON: it ends where a comma or "]" should follow. It may have been cut short',
      () => '[{"a":1},\n{"a":2}',
    ],
    ['no comma before a closing bracket', () => '[{"a":1},]'],
    ['without leading zeros', () => '[{"a":007}]'],
    ['The file is empty', () => ''],
    ['nested more than 200 deep', () => `[{"a":${'['.repeat(100_000)}`],
    ['nested more than 200 deep', () => '{"a":'.repeat(100_000)],
    ['longer than 16 MB', () => `[{"a":"${'x'.repeat(17 << 20)}`],
    ['more than 10000 different keys', () => `[{${Array.from({ length: 10_001 }, (_, at) => `"${at}":1`)}}]`],
  ])('fails with: %s', async (cause, text) => expect(await failureOf(read(text()))).toContain(cause));

  test('a mark set between windows of a wrapped list resumes at a record', async () => {
    const h = harness({ 'in.json': `{"data":[{"a":1},{"a":2}],"after":[${'0,'.repeat(200_000)}0]}` });
    const reader = await h.create('jsonReader', { path: 'in.json' });
    await reader.open(null);
    await nextEntry(reader);
    await nextEntry(reader);
    const ending = reader.readItem();
    const checkpoints = [];
    for (let turn = 0; turn < 6; turn++) {
      await new Promise(setImmediate);
      reader.mark();
      checkpoints.push(stored(reader.seal()));
    }
    expect(await ending).toBeNull();
    await reader.close();
    for (const from of checkpoints)
      expect((await h.read('jsonReader', { path: 'in.json' }, {}, from)).texts).toEqual([]);
  });
});

describe('jsonWriter', () => {
  test('writes an array or lines, by the name', async () => {
    expect(await written([{ a: 1 }, { b: 2 }], 'out.json')).toBe('[\n {"a":1},\n {"b":2}\n]\n');
    expect(await written([{ a: 1 }, { b: 2 }])).toBe('{"a":1}\n{"b":2}\n');
    expect(JSON.parse(await written([], 'out.json'))).toEqual([]);
  });

  test('text stays a string unless it is declared', async () => {
    const h = harness({ 'in.csv': 'a,b,c,d,e\n007,12345678901234567890,"x ""y"" \\ é\x01",,1.50\n' });
    const { rows } = await h.read('csvReader', { path: 'in.csv' });
    expect(await written(rows)).toBe(
      '{"a":"007","b":"12345678901234567890","c":"x \\"y\\" \\\\ é\\u0001","d":"","e":"1.50"}\n',
    );
    const typed = await h.read('csvReader', { path: 'in.csv', types: 'b integer, d date, e decimal' });
    expect(await written(typed.rows)).toMatch(/"b":12345678901234567890,.*"d":null,"e":1\.50}/);
  });

  test('a copied record keeps its keys, their order and its numbers', async () => {
    const { rows } = await read('[{"2": 1.10, "1": [1e400, "a \\" b"]},\n {"c": -0}]');
    expect(await written(rows)).toBe('{"2":1.10,"1":[1e400,"a \\" b"]}\n{"c":-0}\n');
  });

  test("a user's item is written whole", async () => {
    const item = { big: 2n ** 70n, half: '\ud800', list: [{ k: 'é' }], no: null, yes: true };
    expect(await written([item])).toBe(
      '{"big":1180591620717411303424,"half":"\\ud800","list":[{"k":"é"}],"no":null,"yes":true}\n',
    );
  });
});

const RECORDS = Array.from({ length: 3000 }, (_, id) => ({
  id,
  [id % 7 ? 'note' : 'other']: `é${'x'.repeat(id % 150)}`,
}));

for (const [title, path, content] of [
  ['untidy lines', 'in.jsonl', '\uFEFF{"a":1}\r\n\r\nbad\r\n{"b":"1,5"}\r\n{"a":3}'],
  ['a small array', 'in.json', '[ {"a":1} , null,\n{"b":2},{"a":3}\n]\n'],
  ['many lines', 'in.jsonl', RECORDS.map((record) => JSON.stringify(record)).join('\n')],
  [
    'a wrapped list in gzip',
    'in.json.gz',
    gzipSync(JSON.stringify({ a: [1], data: { rows: RECORDS }, z: [2] }, null, 1)),
  ],
]) {
  readerRestarts(`jsonReader on ${title}`, 'jsonReader', ({ box }) => ({ path: box.write(path, content) }));
}

writerRestarts('jsonWriter for an array', 'jsonWriter', { path: 'out.json' });
writerRestarts('jsonWriter for lines', 'jsonWriter', { path: 'out.jsonl.gz' });
writerRestarts('jsonWriter by value', 'jsonWriter', { path: 'out/{group}.json' });
