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
