import { counted, duration, figure, localTime } from '../../wording.ts';
import type { JobAccount, Outcome, Reason, Report } from '../model.ts';
import { accountLabels, FILTERED_OR_GROUPED } from '../phrases.ts';
import { type Content, excerpt, type Markup, markup, remark, section, table } from './markup.ts';

const SHOWN_REASONS = 15;

/** A colour and an icon, so that an outcome still reads in black and white. */
export const LOOKS: Record<Outcome, { tone: string; icon: string }> = {
  Completed: { tone: 'good', icon: 'M2.5 8.5l4 4 7-8.5' },
  'Completed with skips': { tone: 'warn', icon: 'M8 2.2l6.5 11.6h-13zM8 7v2.5M8 11.7v.1' },
  Failed: { tone: 'bad', icon: 'M3.5 3.5l9 9M12.5 3.5l-9 9' },
  Interrupted: { tone: 'bad pale', icon: 'M9.5 1.5l-6 7.5h4.3l-1.3 5.5 6-7.5h-4.3z' },
  Stopped: { tone: 'halt', icon: 'M3.5 3.5h9v9h-9z' },
  Abandoned: { tone: 'idle', icon: 'M3.8 3.8a6 6 0 1 0 8.4 8.4a6 6 0 1 0-8.4-8.4l8.4 8.4' },
  Running: { tone: 'busy', icon: 'M14 8a6 6 0 1 1-6-6' },
};

export function accountHeadings(subject: JobAccount): string[] {
  return accountLabels(subject).map((label) => `${label}#`);
}

export function badge(outcome: Outcome): Markup {
  const { tone, icon } = LOOKS[outcome];
  return markup`<span class="outcome ${tone}"><svg viewBox="0 0 16 16" aria-hidden="true"><path d="${icon}"/></svg>${outcome}</span>`;
}

export function moment(time: number): Markup {
  return markup`<time>${localTime(time)}</time>`;
}

export function longDay(time: number): string {
  return new Date(time).toLocaleDateString('en-GB', { dateStyle: 'long' });
}

export function elapsed(milliseconds: number): string {
  return milliseconds < 100 ? `${Math.round(milliseconds)} ms` : duration(milliseconds);
}

/** A name of the user's, which may be too long for its column. */
export function named(name: string, below?: Content): Markup {
  return markup`<span class="name">${name}</span>${below ? markup`<small>${below}</small>` : null}`;
}

/** Of a path from any system. */
export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}

/** Never 0% or 100% unless it is exactly that. */
function share(part: number, whole: number): string {
  if (whole === 0) return '–';
  const percent = (100 * part) / whole;
  if (part > 0 && percent < 0.1) return 'under 0.1%';
  return part < whole && percent > 99.9 ? 'over 99.9%' : `${percent.toFixed(1).replace(/\.0$/, '')}%`;
}

export function accountTiles({ account, grouped, workTime }: Report, scope: string, timeScope: string): Markup {
  const tile = (label: string, value: string, below: string, tone = ''): Markup =>
    markup`<div class="${tone}"><dt>${label}</dt><dd>${value}<small>${below}</small></dd></div>`;
  const part = (label: string, rows: number, tone = ''): Markup =>
    tile(label, figure(rows), share(rows, account.in), tone);
  return markup`<dl class="tiles">${[
    tile('Rows in', figure(account.in), scope),
    part('Written', account.written),
    part(grouped ? FILTERED_OR_GROUPED : 'Filtered out', account.filtered),
    part('Rejected', account.rejected, account.rejected > 0 ? 'warn' : ''),
    tile('Working time', elapsed(workTime), timeScope),
  ]}</dl>`;
}

/** Says what a table leaves out, and where to find it. */
export function omitted(total: number, shown: number, noun: string): Content {
  return (
    total > shown &&
    remark(`The first ${figure(shown)} of ${counted(total, noun)}. The Excel and JSON reports have all.`)
  );
}

export function reasonsSection(reasons: Reason[]): Content {
  if (reasons.length === 0) return null;
  const total = reasons.reduce((sum, { count }) => sum + count, 0);
  const rows = reasons.slice(0, SHOWN_REASONS).map(({ reason, step, count, first: { file, line, raw } }) => {
    const place =
      file === null ? 'First' : `First in ${fileName(file)}${line === null ? '' : `, line ${figure(line)}`}`;
    const example = markup`<small>${place}: <code>${excerpt(raw, 200)}</code></small>`;
    return [markup`<span class="message">${reason}</span>${example}`, named(step), count, share(count, total)];
  });
  return section(
    'Rejected rows by reason',
    table(
      ['Reason', 'Step', 'Rows#', 'Share#'],
      rows,
      reasons.length > 1 ? ['All reasons', '', total, '100%'] : undefined,
    ),
    omitted(reasons.length, SHOWN_REASONS, 'reason'),
  );
}
