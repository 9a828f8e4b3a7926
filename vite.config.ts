import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { ISOLATION_HEADERS } from './src/cli/site.ts';

export default defineConfig({
  base: './',
  plugins: [svelte({ configFile: false })],
  worker: { format: 'es', plugins: () => [] },
  server: { headers: ISOLATION_HEADERS },
  // Dependencies that only workers import are found too late, and the page would reload mid-test.
  optimizeDeps: { exclude: ['onnxruntime-web'], entries: ['src/**/*.ts', 'tests/browser/**/*.ts'] },
});
