import fs from 'node:fs';
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { installedFile } from '../installation.ts';

// Node's module hooks for users' artifacts: TypeScript with no build step, and `stepwell` from any folder.

const TYPESCRIPT = /\.m?ts$/;

/** How TypeScript projects spell `./x.ts`: as `./x.js`, `./x` or its folder. */
function spellingsOf(specifier: string): string[] {
  return [specifier.replace(/\.(m?)js$/, '.$1ts'), ...['.ts', '.js', '/index.ts'].map((end) => specifier + end)];
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (specifier === 'stepwell') return next(pathToFileURL(installedFile('dist', 'node', 'index.cjs')).href, context);
  try {
    return await next(specifier, context);
  } catch (error) {
    const spellings = specifier.startsWith('.') ? spellingsOf(specifier) : [];
    const found = spellings
      .map((spelling) => new URL(spelling, context.parentURL))
      .find((url) => fs.statSync(url, { throwIfNoEntry: false })?.isFile());
    if (!found) throw error;
    return next(found.href, context);
  }
};

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith('file:') || !TYPESCRIPT.test(url)) return next(url, context);
  const { stripTypes } = await import('./typescript.ts');
  const file = fileURLToPath(url);
  return { format: 'module', source: stripTypes(fs.readFileSync(file, 'utf8'), file), shortCircuit: true };
};
