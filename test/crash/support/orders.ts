import { join } from 'node:path';
import { measure } from '../../bench/measure.mjs';
import { CLI, ORDERS, sandbox } from '../../support/sandbox.ts';

/** Five million, unless `STEPWELL_ROWS` says otherwise. */
export const ROWS = Number(process.env.STEPWELL_ROWS ?? 5_000_000);

/** A sandbox with so many orders in `in.csv`, and the command that cleans them. */
export function withOrders(rows) {
  const box = sandbox();
  box.writeOrders('in.csv', rows);
  const args = ['run', join(ORDERS, 'orders.xml'), 'input=in.csv', 'output=out.csv', '--workspace', box.workspace];
  const measured = (options) => measure([process.execPath, CLI, ...args, '--again'], { cwd: box.folder, ...options });
  return { ...box, args, measured };
}
