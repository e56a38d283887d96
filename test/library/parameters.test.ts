import { expect, test } from 'vitest';
import { loadDefinitions } from '../../engine/definition/load.ts';
import { messageOf } from '../../engine/errors.ts';
import { importPackage } from '../../engine/library/importing.ts';
import { namesSecret, parametersOf } from '../../engine/library/parameters.ts';
import { deletePreset, findPreset, presetsOf, savePreset } from '../../engine/library/presets.ts';
import { given } from '../support/hosted.ts';
import { copyJob, filesIn, shelf } from './support.ts';

function parametersWith(manifest, files = {}) {
  const text = typeof manifest === 'string' ? manifest : JSON.stringify(manifest);
  const box = shelf({ 'copy.xml': copyJob(), 'stepwell.json': text, ...files });
  return { ...box, read: () => parametersOf(loadDefinitions(box.path('copy.xml')).definitions[0]) };
}

test('stepwell.json refines, orders and adds parameters', () => {
  const box = parametersWith({
    parameters: {
      region: { choices: ['north', 'south'], default: 'north', identifying: false },
      input: { label: 'Orders', default: 'data/in.csv' },
      output: { type: 'input' },
    },
    jobs: { copy: { parameters: { input: { description: 'From the shop.' }, pin: { secret: true, required: true } } } },
  });
  expect(box.read()).toMatchObject([
    { name: 'region', label: 'Region', type: 'choice', default: 'north', required: false, identifying: false },
    {
      name: 'input',
      label: 'Orders',
      description: 'From the shop.',
      default: box.path('data/in.csv'),
      required: false,
    },
    { name: 'output', type: 'output', required: true, identifying: true, secret: false },
    { name: 'pin', type: 'text', required: true, identifying: false, secret: true },
  ]);
});

test("another job's parameter is not asked for", () => {
  const other = copyJob('other', { output: given('archive') });
  const box = parametersWith({ parameters: { archive: { required: true } } }, { 'other.xml': other });
  expect(box.read().map(({ name }) => name)).toEqual(['input', 'output']);
});

test('a stepwell.json saved with a byte order mark is read', () => {
  expect(parametersWith('\uFEFF{"parameters": {"input": {"label": "Заказы"}}}').read()[0].label).toBe('Заказы');
});

test.each([
  ['{"parameters": {},}', 'not valid JSON'],
  [[], 'The file must be an object'],
  [{ parameters: { pin: { secert: true } } }, '"parameters.pin" has the unknown key "secert". Did you mean "secret"?'],
  [{ parameters: { pin: { secret: 'yes' } } }, '"parameters.pin.secret" must be true or false.'],
  [{ parameters: { pin: { secret: true, default: 1 } } }, 'may not have a default'],
  [{ parameters: { day: { type: 'day' } } }, 'must be one of text, number, date'],
  [{ parameters: { size: { choices: [1, 2], default: 3 } } }, 'not among its choices'],
  [{ parameters: [{ name: 'input' }] }, 'a key for each parameter'],
])('a bad stepwell.json is explained: %j', async (manifest, message) => {
  const box = parametersWith(manifest);
  const error = await Promise.resolve().then(box.read).catch(messageOf);
  expect(error).toContain(`${box.path('stepwell.json')}: `);
  expect(error).toContain(message);
});

test('a name such as dbPassword is a secret by itself', () => {
  const secret = ['password', 'dbPassword', 'API_KEY', 'apikey', 'access-token', 'client.secret'];
  const plain = ['key', 'sortKey', 'tokens', 'passwordFile', 'secretary'];
  expect([...secret, ...plain].filter(namesSecret)).toEqual(secret);
});

test('a preset has absolute paths and no secrets, and outlasts a new version', async () => {
  const box = shelf({ 'p/copy.xml': copyJob(), 'p/stepwell.json': '{"parameters": {"pin": {"secret": true}}}' });
  await importPackage(box.library, box.path('p'));
  const job = () => box.library.job('copy');
  const values = { parameters: { input: 'in.csv', pin: 'hush-hush', note: 'x' }, overrides: { apiKey: 'hush-hush' } };
  expect(savePreset(job(), { name: 'nightly', ...values }, box.folder).secrets).toEqual(['pin', 'apiKey']);
  expect(JSON.stringify(filesIn(box.workspace))).not.toContain('hush-hush');
  await importPackage(box.library, box.path('p'));
  expect(findPreset(job(), 'nightly').parameters).toEqual({ input: box.path('in.csv'), note: 'x' });
  expect(() => findPreset(job(), 'nigthly')).toThrow('Did you mean "nightly"?');
  deletePreset(job(), 'nightly');
  expect(presetsOf(job())).toEqual([]);
});
