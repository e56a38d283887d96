import { figure } from '../../wording.ts';
import type { ListedRun } from '../model.ts';
import { OUTCOMES } from '../phrases.ts';
import { box, chart, label, LEFT, PLOT, scale, WIDTH } from './charts.ts';
import { type Content, markup } from './markup.ts';
import { badge, LOOKS } from './parts.ts';

const MOST_BARS = 45;
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** The shortest of a minute, an hour and some days that cuts the time into few enough bars. */
function periodFor(time: number): { length: number; unit: string; shown(iso: string): string } {
  const day = (iso: string): string => iso.slice(0, 10);
  if (time < MOST_BARS * MINUTE) return { length: MINUTE, unit: 'minute', shown: (iso) => iso.slice(11, 16) };
  if (time < MOST_BARS * HOUR) return { length: HOUR, unit: 'hour', shown: (iso) => iso.slice(11, 16) };
  const days = Math.ceil(time / DAY / MOST_BARS);
  return { length: days * DAY, unit: days === 1 ? 'day' : `${days} days`, shown: day };
}

/** Runs by outcome, above the rows that they took in, over local time. */
export function activity(runs: ListedRun[]): Content {
  const times = runs.map(({ startTime }) => startTime - new Date(startTime).getTimezoneOffset() * MINUTE);
  const [first, last] = [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
  const { length, unit, shown } = periodFor(last - first);
  const origin = first - (first % Math.min(length, DAY));
  const slotOf = (time: number): number => Math.floor((time - origin) / length);
  const slots = Array.from({ length: slotOf(last) + 1 }, (): ListedRun[] => []);
  runs.forEach((run, index) => slots[slotOf(times[index])].push(run));
  const rows = slots.map((slot) => slot.reduce((sum, { latest, account }) => sum + (latest ? account.in : 0), 0));
  const counts = scale(`Runs per ${unit}`, Math.max(...slots.map(({ length }) => length)), 28);
  const volume = scale(`Rows in per ${unit}`, Math.max(...rows), PLOT + 72);
  const pitch = (WIDTH - LEFT) / slots.length;
  const bars = slots.map((slot, index) => {
    const [middle, width] = [LEFT + (index + 0.5) * pitch, Math.min(0.7 * pitch, 56)];
    const x = middle - width / 2;
    let below = 0;
    const stack = OUTCOMES.map((outcome) => {
      const count = slot.filter((run) => run.outcome === outcome).length;
      const [foot, head] = [counts.y(below), counts.y((below += count))];
      return count > 0 && box(x, head, width, foot - head, `bar ${LOOKS[outcome].tone}`, `${figure(count)} ${outcome}`);
    });
    const head = volume.y(rows[index]);
    const named = index % Math.ceil(90 / pitch) === 0 && middle < WIDTH - 40;
    return [
      stack,
      box(x, head, width, volume.y(0) - head, 'bar busy', `${figure(rows[index])} rows`),
      named && label(middle, volume.y(0) + 17, shown(new Date(origin + index * length).toISOString()), 'middle'),
    ];
  });
  const present = OUTCOMES.filter((outcome) => runs.some((run) => run.outcome === outcome));
  return [
    markup`<p class="legend">${present.map(badge)}</p>`,
    chart(volume.y(0) + 22, 'Runs by outcome, and rows in, over time', [counts.grid, volume.grid, bars]),
  ];
}
