// What XML cannot hold is spelled `_x0001_`: in names by SQL/XML, and in a workbook's text by ECMA-376 part 1, 22.9.2.19.

/** `_x0001_` for one UTF-16 code unit. */
export function codeOf(unit: string): string {
  return `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
}

/** Turns each `_x0001_` back into its character. */
export function decodeCodes(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}
