import type { Account, PassedOver } from '../runtime/executions.ts';
import { figure } from '../wording.ts';
import type { JobAccount, Outcome, RunReport, Totals } from './model.ts';

// Wording that the renderings share.

export const OUTCOMES: readonly Outcome[] = [
  'Completed',
  'Completed with skips',
  'Stopped',
  'Interrupted',
  'Failed',
  'Abandoned',
  'Running',
];

export const FILTERED_OR_GROUPED = 'Filtered or grouped';

export function accountLabels({ grouped }: Pick<JobAccount, 'grouped'>): string[] {
  return ['In', 'Written', grouped ? FILTERED_OR_GROUPED : 'Filtered', 'Rejected'];
}

export function accountFigures({ in: rows, written, filtered, rejected }: Account): number[] {
  return [rows, written, filtered, rejected];
}

export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export function passedOverText(passedOver: PassedOver): string {
  return Object.entries(passedOver)
    .map(([kind, lines]) => `${figure(lines)} ${kind}`)
    .join(', ');
}

export function outcomesText({ outcomes }: Totals): string {
  return OUTCOMES.flatMap((outcome) =>
    outcomes[outcome] ? `${figure(outcomes[outcome])} ${outcome.toLowerCase()}` : [],
  ).join(', ');
}

export function parametersText(parameters: Record<string, string>): string {
  return Object.entries(parameters)
    .map(([name, value]) => `${name}=${value}`)
    .join('; ');
}

/** All that the run was given or took by default, as name and value. */
export function givenValues({ parameters, defaults, overrides, secrets }: RunReport): [string, string][] {
  return [
    ...Object.entries(parameters),
    ...Object.entries(defaults).map(([name, value]): [string, string] => [`${name} (default)`, value]),
    ...secrets.map((name): [string, string] => [name, '(secret, not stored)']),
    ...Object.entries(overrides).map(([name, value]): [string, string] => [`${name} (job property)`, value]),
  ];
}
