/** One way to write a cell. Its place in `STYLES` is its index in the workbook's styles, and its tag in a staged row. */
interface CellStyle {
  type: 'text' | 'number' | 'boolean';
  format?: string;
  /** What the cell's `xf` element says beside its number format. */
  attributes?: string;
  alignment?: string;
  /** How many characters it shows, where that is not the length of its value. */
  width?: number;
}

export const MOST_DECIMALS = 20;

const NAMED = {
  number: { type: 'number' },
  boolean: { type: 'boolean', width: 6 },
  text: { type: 'text' },
  /** Stays text when someone edits the cell, as if typed after an apostrophe. */
  literal: { type: 'text', attributes: 'quotePrefix="1"' },
  lines: { type: 'text', attributes: 'quotePrefix="1"', alignment: 'vertical="top" wrapText="1"' },
  header: { type: 'text', attributes: 'quotePrefix="1" applyFont="1" applyFill="1" applyBorder="1"' },
  date: { type: 'number', format: 'yyyy\\-mm\\-dd', width: 10 },
  seconds: { type: 'number', format: 'yyyy\\-mm\\-dd\\ hh:mm:ss', width: 19 },
  milliseconds: { type: 'number', format: 'yyyy\\-mm\\-dd\\ hh:mm:ss.000', width: 23 },
} satisfies Record<string, CellStyle>;

const FIXED = Array.from({ length: MOST_DECIMALS + 1 }, (_, places): CellStyle => ({
  type: 'number',
  format: places === 0 ? '0' : `0.${'0'.repeat(places)}`,
}));

export const STYLES: readonly CellStyle[] = [...Object.values(NAMED), ...FIXED];

/** The character code of the first style's tag. */
export const FIRST_TAG = 0x41;

function tagOf(style: CellStyle): string {
  return String.fromCharCode(FIRST_TAG + STYLES.indexOf(style));
}

export const TAGS = Object.fromEntries(Object.entries(NAMED).map(([name, style]) => [name, tagOf(style)])) as Record<
  keyof typeof NAMED,
  string
>;

/** By number of decimals. */
export const FIXED_TAGS = FIXED.map(tagOf);

/** Ids below this one are Excel's own formats. */
const FIRST_FORMAT_ID = 164;

function xf(style: CellStyle, index: number): string {
  const look = style === NAMED.header ? 'fontId="1" fillId="2" borderId="1"' : 'fontId="0" fillId="0" borderId="0"';
  const format = style.format ? `numFmtId="${FIRST_FORMAT_ID + index}" applyNumberFormat="1"` : 'numFmtId="0"';
  const start = ['<xf', format, look, 'xfId="0"', style.attributes].filter(Boolean).join(' ');
  return style.alignment ? `${start} applyAlignment="1"><alignment ${style.alignment}/></xf>` : `${start}/>`;
}

/** The content of the `styleSheet` element. */
export function stylesXml(): string {
  const formats = STYLES.flatMap(({ format }, index) =>
    format ? `<numFmt numFmtId="${FIRST_FORMAT_ID + index}" formatCode="${format}"/>` : [],
  );
  const font = '<sz val="11"/><name val="Calibri"/><family val="2"/>';
  return [
    `<numFmts count="${formats.length}">${formats.join('')}</numFmts>`,
    `<fonts count="2"><font>${font}</font><font><b/>${font}</font></fonts>`,
    '<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>',
    '<fill><patternFill patternType="solid"><fgColor rgb="FFE8ECF2"/></patternFill></fill></fills>',
    '<borders count="2"><border><left/><right/><top/><bottom/><diagonal/></border>',
    '<border><left/><right/><top/><bottom style="thin"><color rgb="FF8A94A6"/></bottom><diagonal/></border></borders>',
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
    `<cellXfs count="${STYLES.length}">${STYLES.map(xf).join('')}</cellXfs>`,
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>',
  ].join('');
}
