import { Ban, Check, Circle, CirclePlay, Minus, Square, TriangleAlert, X, Zap } from '@lucide/vue';
import type { Component } from 'vue';

export type Tone = 'neutral' | 'running' | 'good' | 'warning' | 'bad' | 'stopped';

interface Look {
  label: string;
  icon: Component;
  tone: Tone;
}

/** A status is always shown as icon, word and colour together. None moves: each redraw takes time from the job. */
export const STATUSES = {
  WAITING: { label: 'Waiting', icon: Circle, tone: 'neutral' },
  NOT_RUN: { label: 'Not run', icon: Minus, tone: 'neutral' },
  STARTING: { label: 'Starting', icon: CirclePlay, tone: 'running' },
  STARTED: { label: 'Running', icon: CirclePlay, tone: 'running' },
  COMPLETED: { label: 'Completed', icon: Check, tone: 'good' },
  COMPLETED_WITH_SKIPS: { label: 'Completed with skips', icon: TriangleAlert, tone: 'warning' },
  FAILED: { label: 'Failed', icon: X, tone: 'bad' },
  INTERRUPTED: { label: 'Interrupted', icon: Zap, tone: 'bad' },
  STOPPING: { label: 'Stopping…', icon: Square, tone: 'stopped' },
  STOPPED: { label: 'Stopped', icon: Square, tone: 'stopped' },
  ABANDONED: { label: 'Abandoned', icon: Ban, tone: 'neutral' },
} as const satisfies Record<string, Look>;

/** The batch statuses, and the labels that the app lays over them. */
export type ShownStatus = keyof typeof STATUSES;

export function shownStatus(status: ShownStatus, { interrupted = false, rejected = 0 }): ShownStatus {
  if (status === 'FAILED' && interrupted) return 'INTERRUPTED';
  return status === 'COMPLETED' && rejected > 0 ? 'COMPLETED_WITH_SKIPS' : status;
}

export function isLive(status: ShownStatus): boolean {
  return status === 'STARTING' || status === 'STARTED' || status === 'STOPPING';
}
