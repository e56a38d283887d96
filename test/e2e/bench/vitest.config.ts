import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/e2e/bench/screens.ts'], testTimeout: 900_000, hookTimeout: 120_000 },
});
