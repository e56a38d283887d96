import type { Declaration } from '../declaration.ts';
import { sqlReader } from '../sql/declarations.ts';
import { csvReader, csvWriter } from './csv/declarations.ts';
import { excelReader, excelWriter } from './excel/declarations.ts';
import { fixedWidthReader, fixedWidthWriter } from './fixed-width/declarations.ts';
import { jsonReader, jsonWriter } from './json/declarations.ts';
import { lineReader, lineWriter } from './lines/declarations.ts';
import { parquetReader, parquetWriter } from './parquet/declarations.ts';
import { tableWriter } from './table/declarations.ts';
import { xmlReader, xmlWriter } from './xml/declarations.ts';

export const formats: Declaration[] = [
  csvReader,
  csvWriter,
  excelReader,
  excelWriter,
  jsonReader,
  jsonWriter,
  xmlReader,
  xmlWriter,
  fixedWidthReader,
  fixedWidthWriter,
  lineReader,
  lineWriter,
  parquetReader,
  parquetWriter,
  sqlReader,
  tableWriter,
];
