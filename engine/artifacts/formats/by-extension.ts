const FORMATS = new Map(
  Object.entries({
    csv: ['csv', 'tsv', 'tab', 'psv', 'txt', 'dat'],
    excel: ['xlsx', 'xlsm'],
    json: ['json', 'jsonl', 'ndjson'],
    xml: ['xml'],
    parquet: ['parquet'],
    line: ['log'],
  }).flatMap(([format, extensions]) => extensions.map((extension) => [extension, format] as const)),
);

/** In lower case, and without a `.gz` after it. */
export function extensionOf(path: string): string {
  return /\.(\w+?)(?:\.gz)?$/.exec(path.toLowerCase())?.[1] ?? '';
}

export function isDataFile(path: string): boolean {
  return FORMATS.has(extensionOf(path));
}

/** The name of the built-in that reads such a file. An unknown extension is taken for delimited text. */
export function readerFor(path: string): string {
  return `${FORMATS.get(extensionOf(path)) ?? 'csv'}Reader`;
}

export function writerFor(path: string): string {
  return `${FORMATS.get(extensionOf(path)) ?? 'csv'}Writer`;
}
