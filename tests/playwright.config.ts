import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../test-results',
  // A test uses every core while its model runs, but spends much of its time waiting.
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
  projects: [
    { name: 'e2e', testDir: 'e2e' },
    { name: 'firefox', testDir: 'firefox' },
    { name: 'install', testDir: 'install' },
    { name: 'pictures', testDir: 'pictures' },
    { name: 'real-data', testDir: 'real-data', testMatch: '*.spec.ts', workers: 1 },
  ],
});
