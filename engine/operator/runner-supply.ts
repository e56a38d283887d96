import type { Runner } from '../runner/protocol.ts';
import { forkRunner } from '../runner/runner-process.ts';

export interface RunnerOptions {
  /** One that is already starting, for the first execution. It is ended if none comes. */
  runner?: Runner;
  /** Keeps a runner started ahead at all times, which suits a host that stays open. */
  keepSpare?: boolean;
}

/** Starting a process is most of a small run's time, so it is done before it is needed where that pays. */
export class RunnerSupply {
  private spare: Runner | undefined;
  private readonly keepSpare: boolean;

  constructor({ runner, keepSpare = false }: RunnerOptions) {
    this.spare = runner;
    this.keepSpare = keepSpare;
  }

  take(): Runner {
    const runner = this.spare ?? forkRunner();
    this.spare = undefined;
    return runner;
  }

  /** Call when nothing runs, so that the start takes no time from a job. */
  replenish(): void {
    if (this.keepSpare) this.spare ??= forkRunner();
  }

  close(): void {
    this.spare?.kill();
    this.spare = undefined;
  }
}
