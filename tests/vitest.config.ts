import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { launchOptions } from './chromium.ts';

const root = `${import.meta.dirname}/..`;
const shared = { extends: `${root}/vite.config.ts`, root };

export default defineConfig({
  test: {
    root,
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      { ...shared, test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], testTimeout: 60_000 } },
      { ...shared, test: { name: 'real-data', include: ['tests/real-data/*.test.ts'], testTimeout: 60_000 } },
      {
        ...shared,
        test: {
          name: 'browser',
          include: ['tests/browser/**/*.test.ts'],
          testTimeout: 180_000,
          hookTimeout: 180_000,
          fileParallelism: false,
          browser: {
            enabled: true,
            headless: true,
            screenshotFailures: false,
            provider: playwright({ launchOptions }),
            instances: [{ browser: 'chromium' }],
          },
        },
      },
    ],
  },
});
