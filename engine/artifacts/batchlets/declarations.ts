import type { Declaration } from '../declaration.ts';

export const batchlets: Declaration[] = [];
