import { append, printed } from './Faulty.ts';

export default class Trace {
  constructor(private context) {}

  say = (event) => append('trace.txt', (this.context.properties.name ?? '') + event);
  beforeJob = () => this.say('beforeJob');
  afterJob = () => this.say(`afterJob ${this.context.job.batchStatus}`);
  beforeStep = () => this.say('beforeStep');
  beforeChunk = () => this.say('beforeChunk');
  afterChunk = () => this.say('afterChunk');
  onError = () => this.say('onError');
  afterRead = (item) => this.say(`afterRead ${item}`);
  onReadError = () => this.say('onReadError');
  afterProcess = (_, result) => this.say(`afterProcess ${result}`);
  onProcessError = (item) => this.say(`onProcessError ${item}`);
  beforeWrite = (items) => this.say(`beforeWrite ${printed(items)}`);
  afterWrite = (items) => this.say(`afterWrite ${printed(items)}`);
  onWriteError = (items) => this.say(`onWriteError ${printed(items)}`);
  onSkipReadItem = () => this.say('skipRead');
  onSkipProcessItem = (item) => this.say(`skipProcess ${item}`);
  onSkipWriteItem = ([item]) => this.say(`skipWrite ${item}`);

  afterStep() {
    this.say(`afterStep ${this.context.step.exitStatus}`);
    return this.context.properties.exit;
  }
}
