import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { assemblyScript } from './shaders/assemblyscript.ts';
import { ISOLATION_HEADERS } from './src/cli/site.ts';

export default defineConfig({
  base: './',
  plugins: [svelte({ configFile: false }), assemblyScript()],
  worker: { format: 'es', plugins: () => [assemblyScript()] },
  server: { headers: ISOLATION_HEADERS },
  // Dependencies that only workers import are found too late, and the page would reload mid-test.
  optimizeDeps: { exclude: ['onnxruntime-web'], entries: ['src/**/*.ts', 'tests/browser/**/*.ts'] },
});
