import { localTime } from '../../wording.ts';
import type { Attempt } from '../model.ts';
import { at, box, chart, label, LEFT, PLOT, scale, WIDTH } from './charts.ts';
import { type Content, excerpt, markup } from './markup.ts';
import { elapsed, LOOKS } from './parts.ts';

const GAP = 10;
const ROW = 22;
const MOST_STEPS = 30;
const MOST_ATTEMPTS = 8;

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
