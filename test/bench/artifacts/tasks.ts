import fs from 'node:fs';
import type { ArtifactContext } from 'stepwell';

/** Leaves a figure in the output, by which the work can be checked. */
function report({ job }: ArtifactContext, figure: number) {
  fs.appendFileSync(job.parameters.output, `${figure}\n`);
}

let steps = 0;

export class Count {
  process() {
    steps++;
  }
}

export class CountAndReport {
  constructor(private readonly context: ArtifactContext) {}

  process() {
    report(this.context, ++steps);
  }
}

/** A fixed amount of arithmetic. */
export class Spin {
  constructor(private readonly context: ArtifactContext) {}

  process() {
    let state = 1;
    for (let turn = 0; turn < 2e9; turn++) state = (Math.imul(state, 1103515245) + 12345) | 0;
    report(this.context, state);
  }
}
