import { readFileSync } from 'node:fs';
import { defineConfig } from 'rolldown';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// Loading a few bundles is what keeps start-up short. Only `dependencies` stay outside:
// they hold native code, WebAssembly or worker files of their own.
const external = ['electron', ...Object.keys(dependencies)].map((name) => new RegExp(`^${name}(/|$)`));

export default defineConfig([
  {
    input: {
      index: 'main/index.ts',
      desktop: 'main/desktop/main.ts',
      start: 'main/desktop/start.ts',
      runner: 'engine/runner/runner.ts',
      worker: 'engine/runner/worker.ts',
      'module-hooks': 'engine/artifacts/module-hooks.ts',
    },
    platform: 'node',
    external,
    transform: { target: 'node20.19' },
    output: { dir: 'dist', format: 'esm', chunkFileNames: 'chunks/[name].js' },
  },
  { input: 'main/cli/main.ts', platform: 'node', output: { file: 'dist/cli.js', format: 'esm' } },
  {
    input: 'main/cli/program.ts',
    platform: 'node',
    external,
    transform: { target: 'node20.19' },
    output: { dir: 'dist/cli', format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' },
  },
  // Every run starts this thread, and CommonJS spares it Node's module loader.
  { input: 'engine/runner/watchdog.ts', platform: 'node', output: { file: 'dist/watchdog.cjs', format: 'cjs' } },
  // A sandboxed preload cannot be a module.
  { input: 'main/desktop/preload.ts', external, output: { file: 'dist/preload.cjs', format: 'cjs' } },
]);
