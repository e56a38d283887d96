import fs from 'node:fs';
import { posix } from 'node:path';
import type { Plugin } from 'rolldown';
import { isolatedDeclarationSync } from 'rolldown/experimental';

/**
 * Writes under `types/` the declarations of `entry` and of all that they refer to. Each file is read alone, which takes
 * milliseconds where the compiler takes seconds, so what such a file exports must spell out its types.
 */
export function declarations(entry: string): Plugin {
  return {
    name: 'declarations',
    generateBundle() {
      const files = new Set([entry]);
      for (const file of files) {
        const { code, errors } = isolatedDeclarationSync(file, fs.readFileSync(file, 'utf8'), { stripInternal: true });
        if (errors.length > 0) this.error(errors.map(({ codeframe, message }) => codeframe ?? message).join('\n'));
        for (const [, specifier] of code.matchAll(/(?:from |import\()"(.+?)"/g)) {
          if (!specifier.startsWith('.')) this.error(`The public types need "${specifier}", which users lack: ${file}`);
          files.add(posix.join(posix.dirname(file), specifier));
        }
        this.emitFile({ type: 'asset', fileName: `types/${file.replace(/ts$/, 'd.ts')}`, source: code });
      }
    },
  };
}
