import { Option } from 'commander';
import { Refusal } from '../../../engine/errors.ts';
import { countOption, executionIdOf } from '../arguments.ts';
import type { Command } from '../command.ts';
import { filterOf, type FilterOptions, filterOptions } from '../history-filter.ts';

export const report: Command<FilterOptions & { out: string }> = {
  usage: 'report [execution]',
  summary: 'Save a report on a run with all its attempts, or on the runs that match a filter',
  options: [
    new Option('--out <file>', 'where to save it: .html, .xlsx, .csv or .json').makeOptionMandatory(),
    ...filterOptions(),
    countOption('--limit <n>', 'only the newest so many'),
  ],
  examples: ['stepwell report 12 --out run.html', 'stepwell report --job orders --since 30d --out month.xlsx'],
  async run(session, [id], { out: file, ...options }) {
    const filter = filterOf(options);
    if (id !== undefined && Object.values(filter).some((value) => value !== undefined)) {
      throw new Refusal('usage', 'A report is on one execution or on a filtered list. Give one or the other.');
    }
    const subject = id === undefined ? { filter } : { executionId: executionIdOf(id) };
    const saved = await session.call('saveReport', { ...subject, file });
    session.print(saved, () => `Saved the report as ${saved.file}`);
  },
};
