export default class Pairs {
  constructor(private context) {}

  async readItem() {
    const { delegate } = this.context.properties;
    const first = await delegate.readItem();
    return first === null ? null : `${first}+${await delegate.readItem()}`;
  }
}
