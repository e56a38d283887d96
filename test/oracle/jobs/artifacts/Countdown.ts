export default class Countdown {
  constructor({ properties }) {
    this.left = Number(properties.left);
  }

  decide() {
    return this.left-- > 0 ? 'AGAIN' : 'DONE';
  }
}
