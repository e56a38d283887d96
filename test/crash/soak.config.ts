import { defineConfig } from 'vitest/config';

// The crash tests at their full counts, one at a time, and those that only a soak runs.
export default defineConfig({
  test: {
    include: ['test/crash/*.{test,soak}.ts'],
    env: { STEPWELL_SOAK: '1' },
    testTimeout: 3_600_000,
    maxWorkers: 1,
    execArgv: ['--expose-gc'],
  },
});
