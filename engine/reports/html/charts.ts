import { figure, localTime } from '../../wording.ts';
import type { Attempt, ListedRun } from '../model.ts';
import { OUTCOMES } from '../phrases.ts';
import { type Content, excerpt, type Markup, markup } from './markup.ts';
import { badge, elapsed, LOOKS } from './parts.ts';

// Plain SVG: the report runs no script, so that it shows the same in a mail client's preview and on paper.

const WIDTH = 836;
const LEFT = 150;
const GAP = 10;
const ROW = 22;
const PLOT = 110;
const MOST_STEPS = 30;
const MOST_ATTEMPTS = 8;
const MOST_BARS = 45;
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const at = (value: number): string => value.toFixed(1);

function label(x: number, y: number, text: string, anchor = 'start', style = ''): Markup {
  return markup`<text x="${at(x)}" y="${at(y)}" text-anchor="${anchor}" class="${style}">${text}</text>`;
}

function box(x: number, y: number, width: number, height: number, style: string, title?: string): Markup {
  const tip = title && markup`<title>${title}</title>`;
  return markup`<rect x="${at(x)}" y="${at(y)}" width="${at(width)}" height="${at(height)}" rx="2" class="${style}">${tip}</rect>`;
}

function chart(height: number, description: string, contents: Content): Markup {
  return markup`<svg class="chart" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${description}">${contents}</svg>`;
}

/** A scale from zero to a round figure that has a whole half, with its grid lines. */
function scale(title: string, most: number, top: number): { y(value: number): number; grid: Content } {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 2)));
  const limit = [10, 12, 16, 20, 30, 40, 50, 60, 80, 100]
    .map((step) => (step * power) / 10)
    .find((end) => end >= most && end % 2 === 0)!;
  const y = (value: number): number => top + PLOT * (1 - value / limit);
  const lines = [0, limit / 2, limit].map((value) => [
    markup`<line x1="${LEFT}" x2="${WIDTH}" y1="${at(y(value))}" y2="${at(y(value))}"/>`,
    label(LEFT - 8, y(value) + 4, figure(value), 'end'),
  ]);
  return { y, grid: [lines, label(0, top - 14, title, 'start', 'strong')] };
}

interface Band {
  attempt: Attempt;
  left: number;
  width: number;
  x(time: number): number;
}

/** Attempts stand side by side, without the hours or days between them. Even a short one has room for its name. */
function bandsOf(attempts: Attempt[]): Band[] {
  const least = 72;
  const length = ({ startTime, endTime }: Attempt): number => Math.max(1, endTime - startTime);
  const total = attempts.reduce((sum, attempt) => sum + length(attempt), 0);
  const spare = WIDTH - LEFT - attempts.length * (least + GAP) + GAP;
  let next = LEFT;
  return attempts.map((attempt) => {
    const [left, width] = [next, least + (spare * length(attempt)) / total];
    next += width + GAP;
    const x = (time: number): number =>
      left + width * Math.min(1, Math.max(0, (time - attempt.startTime) / length(attempt)));
    return { attempt, left, width, x };
  });
}

/** Rows a second, over stretches long enough to even out the rhythm of the samples. */
function ratesOf({ throughput, startTime, endTime }: Attempt): { from: number; to: number; rate: number }[] {
  const shortest = Math.max(1, (endTime - startTime) / 60);
  const last = throughput.at(-1)!;
  const rates = [];
  let [from] = throughput;
  for (const to of throughput.slice(1)) {
    const tooShort =
      to === last ? to.time === from.time : Math.min(to.time - from.time, last.time - to.time) < shortest;
    if (tooShort) continue;
    rates.push({
      from: from.time,
      to: to.time,
      rate: (1000 * Math.max(0, to.rows - from.rows)) / (to.time - from.time),
    });
    from = to;
  }
  return rates;
}

function stepBars({ attempt, x }: Band, names: string[], top: number): Content {
  return attempt.steps.map(({ name, outcome, startTime, endTime }) => {
    const row = names.indexOf(name);
    const width = Math.max(3, x(endTime) - x(startTime));
    const title = `${name}: ${outcome}, ${elapsed(endTime - startTime)}`;
    return (
      row >= 0 && box(x(endTime) - width, top + row * ROW + 5, width, ROW - 10, `bar ${LOOKS[outcome].tone}`, title)
    );
  });
}

function rateArea({ attempt, x }: Band, y: (rate: number) => number): Content {
  const rates = ratesOf(attempt);
  if (rates.length === 0) return null;
  const steps = rates.map(({ to, rate }) => `V${at(y(rate))}H${at(x(to))}`).join('');
  return markup`<path class="area" d="M${at(x(rates[0].from))} ${at(y(0))}${steps}V${at(y(0))}"/>`;
}

/** The steps of each attempt, above the rows read a second, on one time axis. */
export function timeline(all: Attempt[]): Content {
  const bands = bandsOf(all.slice(-MOST_ATTEMPTS));
  const every = [...new Set(bands.flatMap(({ attempt }) => attempt.steps.map(({ name }) => name)))];
  const names = every.slice(0, MOST_STEPS);
  const top = all.length > 1 ? 22 : 2;
  const plotTop = top + names.length * ROW + 42;
  const fastest = Math.max(0, ...bands.flatMap(({ attempt }) => ratesOf(attempt).map(({ rate }) => rate)));
  const rate = fastest > 0 ? scale('Rows per second', fastest, plotTop) : undefined;
  const bottom = rate ? plotTop + PLOT : top + names.length * ROW;
  const drawing = chart(bottom + 22, 'Timeline of the steps, and rows read per second', [
    names.map((name, row) =>
      label(0, top + row * ROW + 15, excerpt(name, /[^\0-\u2e7f]/.test(name) ? 10 : 19), 'start', 'strong'),
    ),
    rate?.grid,
    bands.map((band) => {
      const { attempt, left, width } = band;
      return [
        all.length > 1 &&
          label(left, 13, `Attempt ${attempt.attempt}${width > 220 ? `: ${attempt.outcome.toLowerCase()}` : ''}`),
        box(left, top, width, names.length * ROW, 'band'),
        stepBars(band, names, top),
        rate && rateArea(band, rate.y),
        width > 170 && label(left, bottom + 17, localTime(attempt.startTime).slice(11)),
        label(left + width, bottom + 17, `+${elapsed(attempt.endTime - attempt.startTime)}`, 'end'),
      ];
    }),
  ]);
  const cuts = [
    all.length > MOST_ATTEMPTS && `The last ${MOST_ATTEMPTS} attempts. `,
    every.length > MOST_STEPS && `The first ${MOST_STEPS} steps. `,
    all.length > 1 && 'Each attempt has its own time scale, and the pauses between them are left out.',
  ];
  return [drawing, cuts.some(Boolean) && markup`<p class="remark">${cuts}</p>`];
}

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
