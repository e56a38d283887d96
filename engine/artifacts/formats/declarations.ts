import type { Declaration } from '../declaration.ts';
import { csvReader, csvWriter } from './csv/declarations.ts';

export const formats: Declaration[] = [csvReader, csvWriter];
