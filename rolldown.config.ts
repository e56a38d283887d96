import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'rolldown';
import { declarations } from './packaging/declarations.ts';
import { notices } from './packaging/notices.ts';
import { plainExports } from './packaging/plain-exports.ts';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// Loading a few bundles is what keeps start-up short. Only `dependencies` stay outside:
// they hold native code, WebAssembly or worker files of their own.
const external = ['electron', ...Object.keys(dependencies)].map((name) => new RegExp(`^${name}(/|$)`));

const resolve = { alias: { 'buffer-crc32': join(import.meta.dirname, 'packaging/native-crc32.cjs') } };

const forNode = { platform: 'node', external, resolve, transform: { target: 'node20.19' } } as const;

// Short ASCII parses fastest. Names stay, since exception lists and stacks use them.
const minify = { compress: false, mangle: false, codegen: { removeWhitespace: true, asciiOnly: true } };

export default defineConfig([
  // What every run loads is CommonJS, which Node loads in two thirds of the time, and in few files.
  {
    ...forNode,
    input: {
      program: 'main/cli/program.ts',
      index: 'main/index.ts',
      runner: 'engine/runner/runner.ts',
      consultant: 'engine/runner/consultant.ts',
      previewer: 'engine/recipe/preview/previewer.ts',
      worker: 'engine/runner/worker.ts',
    },
    plugins: [notices(), plainExports()],
    output: {
      dir: 'dist/node',
      format: 'cjs',
      cleanDir: true,
      minify,
      entryFileNames: '[name].cjs',
      chunkFileNames: ({ name }) => (name.startsWith('start~') ? 'start-[hash].cjs' : '[name].cjs'),
      codeSplitting: { groups: [{ name: 'start', tags: ['$initial'], entriesAware: true }] },
    },
  },
  { ...forNode, input: 'main/cli/main.ts', output: { file: 'dist/cli.js' } },
  { ...forNode, input: 'engine/runner/start.ts', output: { file: 'dist/runner.cjs', format: 'cjs' } },
  { ...forNode, input: 'engine/runner/watchdog.ts', output: { file: 'dist/watchdog.cjs', format: 'cjs' } },
  {
    ...forNode,
    input: {
      desktop: 'main/desktop/main.ts',
      start: 'main/desktop/start.ts',
    },
    plugins: [notices(), declarations('main/index.ts')],
    output: { dir: 'dist', chunkFileNames: 'chunks/[name].js' },
  },
  {
    ...forNode,
    input: 'engine/artifacts/module-hooks.ts',
    // Else Sucrase's parser would be there twice.
    resolve: { mainFields: ['module', 'main'] },
    plugins: [notices()],
    output: { dir: 'dist/hooks', cleanDir: true, chunkFileNames: '[name].js', minify },
  },
  // A sandboxed preload cannot be a module.
  { input: 'main/desktop/preload.ts', external, output: { file: 'dist/preload.cjs', format: 'cjs' } },
]);
