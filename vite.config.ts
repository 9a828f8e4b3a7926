import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { assemblyScript } from './shaders/assemblyscript.ts';
import { ISOLATION_HEADERS } from './src/cli/site.ts';

export default defineConfig({
  base: './',
  build: { rolldownOptions: { checks: { pluginTimings: false } } },
  plugins: [
    svelte({ configFile: false }),
    assemblyScript(),
    VitePWA({
      strategies: 'injectManifest',
      srcDir: 'src/workers',
      filename: 'service-worker.ts',
      injectManifest: {
        rollupFormat: 'iife',
        globPatterns: ['**/*.{html,js,css,wasm,onnx,svg,png}'],
        globIgnores: ['**/dinov2*.onnx'],
        maximumFileSizeToCacheInBytes: 64e6,
      },
      manifest: {
        name: 'Baleen',
        short_name: 'Baleen',
        description: 'Label a folder of images in the browser: no install, account, upload or server.',
        theme_color: '#0b6470',
        background_color: '#f4f6f6',
        icons: [
          { src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' },
          { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
          { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
        ],
      },
    }),
  ],
  worker: { format: 'es', rolldownOptions: { checks: { pluginTimings: false } }, plugins: () => [assemblyScript()] },
  server: { headers: ISOLATION_HEADERS },
  // Dependencies that only workers import are found too late, and the page would reload mid-test.
  optimizeDeps: { exclude: ['onnxruntime-web'], entries: ['src/**/*.ts', 'tests/browser/**/*.ts'] },
});
