import type { InputOf, OutputOf } from './operation.ts';
import { app } from './operations/app.ts';
import { history } from './operations/history.ts';
import { library } from './operations/library.ts';
import { recipes } from './operations/recipes.ts';
import { reports } from './operations/reports.ts';
import { runs } from './operations/runs.ts';
import { upkeep } from './operations/upkeep.ts';

/** All that a host can be asked: `POST /api/<name>`, or `connection.call(name, input)`. */
export const operations = {
  ...runs,
  ...history,
  ...upkeep,
  ...library,
  ...reports,
  ...recipes,
  ...app,
};

export type Operations = typeof operations;
export type OperationName = keyof Operations;
export type Input<Name extends OperationName> = InputOf<Operations[Name]>;
export type Output<Name extends OperationName> = OutputOf<Operations[Name]>;
