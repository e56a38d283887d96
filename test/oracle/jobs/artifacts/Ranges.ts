export default class Ranges {
  partition(gridSize) {
    return new Map(
      Array.from({ length: gridSize }, (_, index) => [`range${index}`, { first: 3 * index + 1, last: 3 * index + 3 }]),
    );
  }
}
