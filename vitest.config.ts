import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // The addon rejects a request key that it does not read. Child processes inherit this.
    env: { EXEMPLARS_STRICT_REQUESTS: '1' },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
