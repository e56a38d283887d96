import type { FileColumn, Recipe, RowFilter, Source, Total } from '../../main/api/types.ts';

// What each choice is called on screen.

export const DATA_EXTENSIONS = 'csv tsv tab psv txt dat xlsx xlsm json jsonl ndjson xml parquet log gz'.split(' ');

export const READERS: Record<Source['reader'], string> = {
  csvReader: 'Delimited text',
  excelReader: 'Excel workbook',
  jsonReader: 'JSON',
  xmlReader: 'XML',
  parquetReader: 'Parquet',
  fixedWidthReader: 'Fixed width',
  lineReader: 'Log or lines',
};

export const ENCODINGS: Record<string, string> = {
  'windows-1252': 'Western (1252)',
  'windows-1250': 'Central European (1250)',
  'windows-1251': 'Cyrillic (1251)',
  'koi8-r': 'Cyrillic (KOI8-R)',
  'windows-1253': 'Greek (1253)',
  'windows-1254': 'Turkish (1254)',
  'windows-1255': 'Hebrew (1255)',
  'windows-1256': 'Arabic (1256)',
  'windows-1257': 'Baltic (1257)',
  gb18030: 'Chinese (GB 18030)',
  big5: 'Chinese (Big5)',
  shift_jis: 'Japanese (Shift JIS)',
  'euc-jp': 'Japanese (EUC)',
  'euc-kr': 'Korean (EUC)',
  'utf-16le': 'Unicode (UTF-16)',
};

export const DELIMITERS: Record<string, string> = {
  ',': 'Comma',
  ';': 'Semicolon',
  '\t': 'Tab',
  '|': 'Bar',
  ' ': 'Space',
  none: 'None',
};

export const delimiterName = (delimiter: string): string => DELIMITERS[delimiter || 'none'] ?? delimiter;

export const TYPES: Record<FileColumn['type'], string> = {
  asIs: 'As it is',
  text: 'Text',
  decimal: 'Number',
  integer: 'Whole number',
  date: 'Date',
  datetime: 'Date and time',
  boolean: 'Yes or no',
};

export const LOOKUP_TYPES = { asIs: TYPES.asIs, decimal: TYPES.decimal, date: TYPES.date };

export const TESTS: Record<RowFilter['test'], string> = {
  '=': 'is',
  '!=': 'is not',
  '>': 'is more than',
  '>=': 'is at least',
  '<': 'is less than',
  '<=': 'is at most',
  contains: 'contains',
  lacks: 'does not contain',
  starts: 'starts with',
  filled: 'is not blank',
  blank: 'is blank',
  formula: 'a formula holds',
};

export const TOTALS: Record<Total['of'], string> = {
  sum: 'Sum of',
  avg: 'Average of',
  min: 'Lowest',
  max: 'Highest',
  distinct: 'Distinct',
  count: 'Number of rows',
};

export const OUTPUT_FORMATS: Record<Recipe['output']['format'], string> = {
  xlsx: 'Excel workbook (.xlsx)',
  csv: 'CSV',
  csvForExcel: 'CSV to open in Excel',
  json: 'JSON',
  jsonl: 'JSON Lines',
  xml: 'XML',
  parquet: 'Parquet',
};
