import type { Declaration } from '../declaration.ts';

export const processors: Declaration[] = [];
