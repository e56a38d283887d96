import type { Option } from 'commander';
import type { Session } from './session.ts';

export const EXIT = { done: 0, failed: 1, refused: 2, stopped: 3 } as const;

export interface Command<Options = object> {
  /** The name and its arguments, as in `show <execution>`. */
  usage: string;
  summary: string;
  /** Shown under the options by `--help`. */
  examples?: string[];
  /** Beside `--workspace` and `--json`, which every command takes. */
  options?: Option[];
  /** May give an exit code. A thrown Refusal exits with 2, any other error with 1. */
  run(session: Session, args: string[], options: Options): Promise<number | void>;
}
