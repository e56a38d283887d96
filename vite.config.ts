import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';
import { notices } from './packaging/notices.ts';

export default defineConfig({
  root: 'renderer',
  plugins: [vue({ features: { optionsAPI: false } }), notices()],
  logLevel: 'warn',
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    // The first versions with light-dark(), on which the themes rest.
    target: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
