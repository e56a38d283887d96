import type { ExecutionView, StepView } from '../../main/api/types.ts';
import { fractionDone, unfinishedSteps } from '../language/figures.ts';

export interface Sample {
  time: number;
  /** Rows read by this execution. */
  rows: number;
  /** Names the steps at work, of whose input `fraction` is the part consumed. */
  stage: string;
  fraction: number | null;
}

const SAMPLE_MILLISECONDS = 200;
const WINDOW_MILLISECONDS = 3000;
const MAX_SAMPLES = 600;

export function rowsRead(steps: readonly StepView[]): number {
  return steps.reduce((sum, { counts }) => sum + counts.read, 0);
}

/** Adds a sample if one is due. The older part of a long run is thinned out, so all of it stays on the chart. */
export function sampled(samples: readonly Sample[], execution: ExecutionView, time: number): readonly Sample[] {
  if (time - (samples.at(-1)?.time ?? 0) < SAMPLE_MILLISECONDS || execution.steps.length === 0) return samples;
  const working = unfinishedSteps(execution);
  const stage = working.map(({ stepExecutionId }) => stepExecutionId).join();
  const kept = samples.length < MAX_SAMPLES ? samples : thinned(samples, time);
  return [...kept, { time, rows: rowsRead(execution.steps), stage, fraction: fractionDone(working) }];
}

function thinned(samples: readonly Sample[], now: number): Sample[] {
  const slot = ({ time }: Sample): number => Math.floor(((time - samples[0].time) / (now - samples[0].time)) * 300);
  return samples.filter(
    (sample, index) => index === 0 || now - sample.time < 30_000 || slot(sample) > slot(samples[index - 1]),
  );
}

function perSecond(from: Sample, rows: number, time: number): number {
  return Math.max(0, ((rows - from.rows) / (time - from.time)) * 1000);
}

/** Rows per second over the last few seconds. It falls to zero while a run reports nothing. */
export function currentRate(samples: readonly Sample[], now: number): number | null {
  const last = samples.at(-1);
  if (!last) return null;
  const end = now - last.time > 1000 ? now : last.time;
  const from = samples.findLast(({ time }) => end - time >= WINDOW_MILLISECONDS) ?? samples[0];
  return end > from.time ? perSecond(from, last.rows, end) : null;
}

/** Milliseconds until the steps at work have consumed their input, at the pace of the last half minute. */
export function timeLeft(samples: readonly Sample[]): number | null {
  const last = samples.at(-1);
  const recent = samples.filter(({ stage, fraction }) => stage === last?.stage && fraction !== null);
  const from = recent.find(({ time }) => last!.time - time <= 30_000);
  if (from?.fraction == null || last?.fraction == null || last.fraction <= from.fraction) return null;
  return ((1 - last.fraction) * (last.time - from.time)) / (last.fraction - from.fraction);
}

/** Seconds since the first sample, and the rate over about the second before each. */
export function rateSeries(samples: readonly Sample[]): [seconds: number[], rates: number[]] {
  const later = samples.slice(1);
  return [
    later.map(({ time }) => (time - samples[0].time) / 1000),
    later.map(({ rows, time }, index) => perSecond(samples[Math.max(0, index - 3)], rows, time)),
  ];
}
