import type { Declaration } from '../declaration.ts';

export const formats: Declaration[] = [];
