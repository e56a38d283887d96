export const ROW_HEIGHT = 28;

/** Browsers stop laying out at about 16 million pixels on a dense screen. A longer list scrolls faster instead. */
const MAX_HEIGHT = 8_000_000;
const SPARE_ROWS = 6;

/** The geometry of `count` rows of one height behind a viewport, in constant time whatever the count. */
export function rowWindow(count: number, viewport: number, scrollTop: number) {
  const fullHeight = count * ROW_HEIGHT;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const scale = height < fullHeight ? (fullHeight - viewport) / (height - viewport) : 1;
  const top = Math.max(0, Math.min(scrollTop, height - viewport));
  const offset = top * scale;
  const first = Math.max(0, Math.floor(offset / ROW_HEIGHT) - SPARE_ROWS);
  return {
    height,
    first,
    end: Math.min(count, Math.ceil((offset + viewport) / ROW_HEIGHT) + SPARE_ROWS),
    /** Where row `first` is drawn. */
    shift: top - offset + first * ROW_HEIGHT,
    /** The nearest scroll position at which the whole of a row shows. */
    reveal(index: number): number {
      const highest = Math.floor((index * ROW_HEIGHT) / scale);
      const lowest = Math.ceil(((index + 1) * ROW_HEIGHT - viewport) / scale);
      return Math.max(Math.min(top, highest), lowest);
    },
  };
}
