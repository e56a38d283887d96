import { InvalidArgumentError, Option } from 'commander';
import type { HistoryFilter } from '../../engine/operator/requests.ts';
import { timeOption } from './arguments.ts';

const STATUSES = ['COMPLETED', 'FAILED', 'INTERRUPTED', 'STOPPED', 'ABANDONED', 'STARTING', 'STARTED', 'STOPPING'];

export type FilterOptions = Pick<HistoryFilter, 'job' | 'status' | 'text' | 'limit' | 'offset'> & {
  since?: number;
  until?: number;
};

export function filterOptions(): Option[] {
  return [
    new Option('--job <name>', 'only this job'),
    new Option('--status <status>', `only one of ${STATUSES.join(', ').toLowerCase()}`).argParser((word) => {
      if (STATUSES.includes(word.toUpperCase())) return word.toUpperCase();
      throw new InvalidArgumentError(`It takes one of ${STATUSES.join(', ')}.`);
    }),
    timeOption('--since <when>', 'from this date or age on: 2026-01-31, yesterday, 7d'),
    timeOption('--until <when>', 'up to and including this date', 'end'),
    new Option('--text <words>', 'only those whose parameters, failures or notes hold these words'),
  ];
}

export function filterOf({ since: from, until: to, ...options }: FilterOptions): HistoryFilter {
  return { ...options, from, to };
}
