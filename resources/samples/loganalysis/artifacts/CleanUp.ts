import fs from 'node:fs';
import type { ArtifactContext, Batchlet } from 'stepwell';
import { draftFile, outputFile } from './files.ts';

/** Puts the finished draft in the output's place, so that an earlier output is replaced only by a complete one. */
export default class CleanUp implements Batchlet {
  constructor(private readonly context: ArtifactContext) {}

  process(): void {
    const { job, log } = this.context;
    // A batchlet that was cut off runs again from the top, and may find its work done.
    const done = !fs.existsSync(draftFile(job)) && fs.existsSync(outputFile(job));
    if (!done) fs.renameSync(draftFile(job), outputFile(job));
    log.info(`The failed requests are in ${outputFile(job)}`);
  }
}
