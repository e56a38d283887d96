import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Tests start real processes; these limits only catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than two cores, as tests also wait for processes and the disk.
    maxWorkers: 3,
    // Loading and warming the engine anew for each file would add a fifth to the time.
    isolate: false,
    // Node reads these certificates at every start, which can triple its time. Only the install tests need them.
    env: { NODE_EXTRA_CA_CERTS: '', REGISTRY_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? '' },
  },
});
