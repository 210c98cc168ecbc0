import { defineConfig } from 'vitest/config';

// These pack, install and compile, so `npm test` leaves them out.
export default defineConfig({
  test: {
    include: ['test/package/*.check.ts'],
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 1_800_000,
  },
});
