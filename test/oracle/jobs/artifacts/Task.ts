import { BadItem, append, listed } from './Faulty.ts';

export default class Task {
  constructor(private context) {}

  execute() {
    const { step, properties } = this.context;
    const turn = (step.executionContext.get('turn') ?? 0) + 1;
    if (listed(properties.fail, step.stepName)) throw new BadItem(`bad ${step.stepName}`);
    step.executionContext.set('turn', turn);
    if (properties.say) append('said.txt', properties.say);
    if (properties.exit) step.exitStatus = properties.exit;
    return turn < Number(properties.turns ?? 1) ? 'CONTINUABLE' : 'FINISHED';
  }
}
