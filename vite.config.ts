import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin, type UserConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { assemblyScript } from './shaders/assemblyscript.ts';
import { manual } from './src/manual/plugin.ts';
import { notices } from './src/notices/plugin.ts';
import { CONTENT_POLICY, ISOLATION_HEADERS } from './src/cli/site.ts';

/** For hosts that send no headers. The development server's inline styles would break it. */
const contentPolicy: Plugin = {
  name: 'content-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_POLICY } },
  ],
};

/** With its hash, the service worker refuses a damaged model, and stores a missing one again. */
function withIntegrity<Entry extends { url: string }>(entry: Entry): Entry {
  if (!entry.url.endsWith('.onnx')) return entry;
  return {
    ...entry,
    integrity: `sha256-${createHash('sha256')
      .update(readFileSync(`public/${entry.url}`))
      .digest('base64')}`,
  };
}

/** The `baleen` command, in one file that needs no package. */
const command: UserConfig = { publicDir: false, ssr: { noExternal: true }, build: { outDir: 'build/cli' } };

const app = (): UserConfig => ({
  base: './',
  build: { chunkSizeWarningLimit: 8000, rolldownOptions: { checks: { pluginTimings: false } } },
  plugins: [
    svelte({ configFile: false }),
    assemblyScript(),
    contentPolicy,
    manual,
    notices.collect,
    notices.write,
    VitePWA({
      strategies: 'injectManifest',
      srcDir: 'src/workers',
      filename: 'service-worker.ts',
      injectManifest: {
        rollupFormat: 'iife',
        globPatterns: ['**/*.{html,js,json,css,wasm,onnx,svg,png,webp,txt}'],
        globIgnores: ['**/dinov2*.onnx'],
        maximumFileSizeToCacheInBytes: 64e6,
        manifestTransforms: [(entries) => ({ manifest: entries.map(withIntegrity) })],
        buildPlugins: { vite: [{ name: 'quiet', config: () => ({ logLevel: 'warn' }) }] },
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
  worker: {
    format: 'es',
    rolldownOptions: { checks: { pluginTimings: false } },
    plugins: () => [assemblyScript(), notices.collect],
  },
  server: { headers: ISOLATION_HEADERS },
  // Dependencies that only workers import are found too late, and the page would reload mid-test.
  optimizeDeps: { exclude: ['onnxruntime-web'], entries: ['src/**/*.ts', 'tests/browser/**/*.ts'] },
});

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? command : app()));
