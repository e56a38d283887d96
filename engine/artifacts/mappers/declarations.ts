import type { Declaration } from '../declaration.ts';

export const mappers: Declaration[] = [];
