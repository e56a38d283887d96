import Faulty, { append, printed } from './Faulty.ts';

export default class Appender extends Faulty {
  writeItems(items) {
    for (const item of items) this.check(item);
    append(this.properties.file ?? 'written.txt', printed(items));
  }
}
