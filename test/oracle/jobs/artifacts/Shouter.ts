export default class Shouter {
  mapFieldSet(fields) {
    return `${fields.readString('name').toUpperCase()}=${2 * fields.readInt(2)}`;
  }
}
