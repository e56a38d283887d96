// A CRC-32 is a polynomial over two elements, with the constant term in its highest bit.
const ONE = 1 << 31;
const X_TO_THE_EIGHTH = ONE >>> 8;
const X_TO_THE_32ND = 0xedb88320;

function product(a: number, b: number): number {
  let sum = 0;
  for (let rest = a, term = b; rest !== 0; rest <<= 1) {
    if (rest & ONE) sum ^= term;
    term = (term >>> 1) ^ (term & 1 ? X_TO_THE_32ND : 0);
  }
  return sum;
}

/**
 * The CRC-32 of some bytes that follow `newHead`, from the one that they had when they followed `oldHead`. The heads
 * are given by their CRC-32s. Each of the bytes multiplies the difference between the heads by x to the eighth.
 */
export function withHead(checksum: number, length: number, oldHead: number, newHead: number): number {
  let difference = oldHead ^ newHead;
  for (let rest = length, power = X_TO_THE_EIGHTH; rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) difference = product(difference, power);
    power = product(power, power);
  }
  return (checksum ^ difference) >>> 0;
}
