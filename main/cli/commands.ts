import type { Command } from './command.ts';
import { history, show } from './commands/history.ts';
import { jobs } from './commands/jobs.ts';
import { exportPackage, importPackage, remove, samples, skeletons, trust } from './commands/library.ts';
import { log } from './commands/log.ts';
import { newJob } from './commands/new.ts';
import { presets } from './commands/presets.ts';
import { rejects } from './commands/rejects.ts';
import { report } from './commands/report.ts';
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
  report,
  validate,
  newJob,
  jobs,
  importPackage,
  trust,
  exportPackage,
  remove,
  presets,
  skeletons,
  samples,
  backup,
  prune,
  ui,
];
