import { batchlets } from './batchlets/declarations.ts';
import { deciders } from './deciders/declarations.ts';
import type { Declaration } from './declaration.ts';
import { formats } from './formats/declarations.ts';
import { mappers } from './mappers/declarations.ts';
import { processors } from './processors/declarations.ts';
import { springBuiltIns } from './spring/declarations.ts';

export const builtIns: readonly Declaration[] = [...formats, ...processors, ...batchlets, ...mappers, ...deciders];

export function findBuiltIn(name: string): Declaration | undefined {
  return (name.startsWith('spring:') ? springBuiltIns : builtIns).find((declaration) => declaration.name === name);
}
