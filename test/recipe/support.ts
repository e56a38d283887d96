import { expect } from 'vitest';
import { hosted } from '../support/hosted.ts';

/** A host in this process, and the calls that the wizard makes to it. */
export async function kitchen(files) {
  const box = await hosted(files);

  /** A recipe that writes `out/result.csv`, with the columns that its sample suggests. */
  async function start(...names) {
    const recipe = await box.call('startRecipe', { paths: names.map(box.path) });
    const sample = await box.call('sampleSource', { source: recipe.input });
    recipe.columns = sample.columns;
    recipe.output = { format: 'csv', folder: box.path('out'), name: 'result', splitBy: null };
    return { recipe, sample };
  }

  async function cook(recipe, replaces) {
    const { job } = await box.call('saveRecipe', { recipe, replaces });
    const run = await box.run(job, {}, { again: true });
    expect(run.failures).toEqual([]);
    return run;
  }

  return { ...box, start, cook, shape: (recipe) => box.call('shapeSample', { recipe }) };
}

export const formula = (name, text) => ({ kind: 'formula', id: name, name, formula: text });

export const lookup = (name, file, key, keyColumn, more = {}) => ({
  kind: 'lookup',
  id: name,
  name,
  file,
  sheet: '',
  encoding: '',
  fallback: null,
  type: 'asIs',
  key: `file:${key}`,
  keyColumn,
  valueColumn: name,
  ...more,
});
