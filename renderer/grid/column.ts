export interface Column<Row> {
  /** Also the name of the slot that draws its cells, if `text` does not. */
  id: string;
  label: string;
  /** In pixels. A column that has `grow` takes that share of the room left over as well. */
  width: number;
  grow?: number;
  look?: 'count' | 'mono' | 'muted';
  text?(row: Row): string;
}

/** The pixels that a column of these texts needs, within bounds, taking a Chinese character as two letters. */
export function widthFor(texts: string[]): number {
  const letters = texts.map((text) => text.slice(0, 40).replace(/[\u2e80-\uffff]/g, 'xx').length);
  return Math.ceil(Math.min(320, Math.max(56, Math.max(...letters) * 7.3 + 20)));
}
