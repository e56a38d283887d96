export class Nothing {
  process() {}
}

/** A fixed amount of arithmetic, whose result is used so that it cannot be optimised away. */
export class Spin {
  process() {
    let state = 1;
    for (let turn = 0; turn < 2e9; turn++) state = (Math.imul(state, 1103515245) + 12345) | 0;
    return String(state);
  }
}
