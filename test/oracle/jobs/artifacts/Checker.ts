import Faulty, { append, listed } from './Faulty.ts';

export default class Checker extends Faulty {
  processItem(item) {
    append('processed.txt', item);
    this.check(item);
    return listed(this.properties.filter, item) ? null : item;
  }
}
