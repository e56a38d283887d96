import type { Command } from './command.ts';
import { history, log, rejects, show } from './commands/history.ts';
import { abandon, restart, run, stop } from './commands/runs.ts';
import { ui } from './commands/ui.ts';
import { backup, prune } from './commands/upkeep.ts';
import { validate } from './commands/validate.ts';

/** In the order of `--help`. Every command loads these files, so each imports what is heavy inside its `run`. */
export const commands: Command[] = [
  run,
  restart,
  stop,
  abandon,
  show,
  history,
  rejects,
  log,
  validate,
  backup,
  prune,
  ui,
];
