/**
 * The key under which a file lists, as JSON, the columns whose numbers had no trailing zeros. A decimal column has one
 * scale, and without this `1` beside `2.6` would come back as `1.0`.
 */
export const SHORTEST_COLUMNS = 'stepwell.shortest';
