import type { Declaration } from '../declaration.ts';

export const deciders: Declaration[] = [];
