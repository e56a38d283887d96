import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import vue from '@vitejs/plugin-vue';
import { defineConfig, type Plugin, type ServerOptions } from 'vite';
import { notices } from './packaging/notices.ts';

/** For `npm run dev`: the pages reload as they are edited, and the API is that of a real `stepwell ui`. */
async function developmentServer(): Promise<ServerOptions> {
  const host = spawn(process.execPath, ['dist/cli.js', 'ui', '--no-open'], { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => host.kill());
  const { origin, search } = new URL((await once(createInterface(host.stdout), 'line'))[0]);
  console.log(`Open http://127.0.0.1:5173/${search}`);
  const api = { target: origin, changeOrigin: true, headers: { origin } };
  return { host: '127.0.0.1', port: 5173, strictPort: true, proxy: { '/api': api } };
}

// In a plugin, so that a tool which only reads this file starts no host.
const development: Plugin = {
  name: 'development',
  apply: 'serve',
  config: async () => ({ server: await developmentServer() }),
};

export default defineConfig({
  root: 'renderer',
  plugins: [vue({ features: { optionsAPI: false } }), notices(), development],
  logLevel: 'warn',
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    // One file on purpose: a part that was fetched later would be lost if the host were away just then.
    chunkSizeWarningLimit: 2000,
    // The first versions with light-dark(), on which the themes rest.
    target: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
