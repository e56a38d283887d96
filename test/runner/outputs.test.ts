import { describe, expect, test } from 'vitest';
import { artifact, hosted, jsl } from '../support/hosted.ts';

const FILES = { 'data/a.csv': 'id\n1\n', 'data/b.csv': 'id\n2\n' };
const DATED = "data/merged-#{jobParameters['week']}.csv";

function copy(id, from, to, { next, writer = 'csvWriter', ...properties } = {}) {
  const reader = artifact('reader', 'csvReader', { path: from });
  const chunk = `<chunk>${reader}${artifact('writer', writer, { path: to, ...properties })}</chunk>`;
  return `<step id="${id}" ${next ? `next="${next}"` : ''}>${chunk}</step>`;
}

const withJob = (steps, files = {}) => hosted({ ...FILES, ...files, 'job.xml': jsl('job', steps) });

describe("a pattern, and the outputs of the job's earlier runs", () => {
  test.each([
    ['a reader', copy('merge', 'data/*.csv', DATED)],
    ['a query', `<step id="merge">${artifact('batchlet', 'sql', { query: "from 'data/*.csv'", path: DATED })}</step>`],
  ])("%s leaves out last week's output under a dated name", async (_, steps) => {
    const box = await withJob(steps);
    await box.run('job.xml', { week: '1' });
    const second = await box.run('job.xml', { week: '2' });
    expect(box.read('data/merged-2.csv')).toBe('id\n1\n2\n');
    expect(second.notes.join()).toContain("the job's own output: merged-1.csv");
    await expect(box.launch('job.xml', { week: '1' })).rejects.toMatchObject({ code: 'already-processed' });
  });

  test('another file that arrives under such a name is read', async () => {
    const box = await withJob(copy('merge', 'data/*.csv', DATED));
    await box.run('job.xml', { week: '1' });
    box.write('data/merged-1.csv', 'id\n9\n');
    await box.run('job.xml', { week: '2' });
    expect(box.read('data/merged-2.csv')).toBe('id\n1\n2\n9\n');
  });

  test('a file for a value that only an earlier run had is read or left out only when the job says which', async () => {
    const choice = `<property name="leftovers" value="#{jobParameters['old']}"/>`;
    const join = copy('join', 'by/*.csv', 'all.csv').replace('</properties>', `${choice}$&`);
    const box = await withJob(copy('split', 'data/a.csv', 'by/{id}.csv', { next: 'join' }) + join);
    expect(await box.run('job.xml')).toMatchObject({ status: 'COMPLETED', notes: [] });
    box.write('data/a.csv', 'id\n3\n');
    expect((await box.run('job.xml')).failures[0].message).toContain('an earlier run left (1.csv)');
    await box.run('job.xml', { old: 'ignore' });
    expect(box.read('all.csv')).toBe('id\n3\n');
    await box.run('job.xml', { old: 'read' });
    expect(box.read('all.csv')).toBe('id\n1\n3\n');
  });
});

describe("a pattern that matches other files, and an earlier step's output", () => {
  const choice = `<property name="leftovers" value="#{jobParameters['own']}"/>`;
  const join = copy('join', 'data/*.csv', 'all.csv').replace('</properties>', `${choice}$&`);
  const from = (path) => copy('add', path, 'data/added.csv', { next: 'join' });
  const query = (text) =>
    `<step id="add" next="join">${artifact('batchlet', 'sql', { query: text, path: 'data/added.csv' })}</step>`;

  test('reads rows that come from elsewhere, and does not take them for new input', async () => {
    const box = await withJob(from('extra.csv') + join, { 'extra.csv': 'id\n9\n' });
    expect(await box.run('job.xml', { week: '1' })).toMatchObject({ status: 'COMPLETED', notes: [] });
    expect(box.read('all.csv')).toBe('id\n1\n9\n2\n');
    await expect(box.launch('job.xml', { week: '1' })).rejects.toMatchObject({ code: 'already-processed' });
  });

  test.each([
    ['a reader', from('data/*.csv')],
    ['a query', query("from 'data/*.csv'")],
  ])('leaves out what %s made from the same pattern', async (_, step) => {
    const box = await withJob(step + join);
    await box.run('job.xml');
    expect(box.read('all.csv')).toBe('id\n1\n2\n');
  });

  test.each([
    ['a reader', from('data/a.csv'), 'read', 'id\n1\n1\n2\n'],
    ['a query', query("from 'data/a.csv'"), 'ignore', 'id\n1\n2\n'],
  ])('asks about what %s may have made from some of its files', async (_, step, own, all) => {
    const box = await withJob(step + join);
    expect((await box.run('job.xml')).failures[0].message).toContain('another step has written (added.csv)');
    await box.restart(1, { own });
    expect(box.read('all.csv')).toBe(all);
  });
});

describe('two steps with one output', () => {
  const first = (to, more) => copy('one', 'data/a.csv', to, { next: 'two', ...more });

  test('the second fails, and the rows of the first stay', async () => {
    const box = await withJob(first('out.csv') + copy('two', 'data/b.csv', 'out.csv'));
    expect((await box.run('job.xml')).failures).toMatchObject([{ step: 'two', code: 'shared-target' }]);
    expect(box.read('out.csv')).toBe('id\n1\n');
  });

  test('one flow of a split fails', async () => {
    const flows = ['a', 'b'].map((name) => `<flow id="f${name}">${copy(name, `data/${name}.csv`, 'out.csv')}</flow>`);
    const box = await withJob(`<split id="both">${flows.join('')}</split>`);
    expect((await box.run('job.xml')).failures).toMatchObject([{ code: 'shared-target' }]);
  });

  test('a sheet is not written twice', async () => {
    const sheet = { writer: 'excelWriter', sheet: 'Rows' };
    const box = await withJob(first('out.xlsx', sheet) + copy('two', 'data/b.csv', 'out.xlsx', sheet));
    expect((await box.run('job.xml')).failures[0].message).toContain('Give each step its own sheet');
  });

  test.each([
    ['the second', copy('two', 'out.csv', 'out.csv')],
    ['a step between', copy('two', 'out.csv', 'kept.csv', { next: 'three' }) + copy('three', 'data/b.csv', 'out.csv')],
  ])('a file that %s has read may be replaced', async (_, steps) => {
    const box = await withJob(first('out.csv') + steps);
    expect((await box.run('job.xml')).status).toBe('COMPLETED');
  });
});

describe('an output with a name that would mislead or harm', () => {
  test('text is not written under the name of a workbook', async () => {
    const box = await hosted();
    await expect(box.launch('copy.xml', { input: 'in.csv', output: 'out.xlsx' })).rejects.toThrow('with excelWriter');
  });

  test("the workspace's history is not replaced", async () => {
    const box = await hosted();
    const output = '.workspace/repository.journal';
    await expect(box.launch('copy.xml', { input: 'in.csv', output })).rejects.toThrow('keeps its history here');
  });

  test("the job's own file is not replaced", async () => {
    const box = await hosted();
    await expect(box.launch('copy.xml', { input: 'in.csv', output: 'copy.xml' })).rejects.toThrow("job's own file");
  });
});
