import { basename } from 'node:path';

export default class OutputNamer {
  constructor(private context) {}

  beforeStep() {
    const { executionContext } = this.context.step;
    executionContext.set('output', `file:copy-${basename(executionContext.get('fileName'))}`);
  }
}
