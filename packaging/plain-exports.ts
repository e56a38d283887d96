import type { Plugin } from 'rolldown';

const GETTER =
  /Object\.defineProperty\(exports, ("[\w$]+"), \{\s*enumerable: true,\s*get: function ?\(\) \{\s*return ([\w$]+);\s*\}\s*\}\);/g;
const CONSTANT = /^(?:const|(?:async )?function\*?|class) ([\w$]+)|^var ([\w$]+) = class\b/gm;

/**
 * Exports a CommonJS chunk's constants, functions and classes as plain properties. Rolldown gives each a getter, and
 * code that runs for every row would call dozens of them.
 */
export function plainExports(): Plugin {
  return {
    name: 'plain-exports',
    renderChunk(code) {
      const constants = new Set(Array.from(code.matchAll(CONSTANT), ([, name, className]) => name ?? className));
      return code.replace(GETTER, (getter, key, name) => (constants.has(name) ? `exports[${key}] = ${name};` : getter));
    },
  };
}
