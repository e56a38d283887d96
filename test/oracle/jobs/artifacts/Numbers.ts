import Faulty from './Faulty.ts';

export default class Numbers extends Faulty {
  open(context) {
    this.next = context.get('next') ?? this.properties.first ?? 1;
  }

  readItem() {
    if (this.next > Number(this.properties.last)) return null;
    const item = String(this.next++);
    this.check(item);
    return item;
  }

  update(context) {
    context.set('next', this.next);
  }
}
