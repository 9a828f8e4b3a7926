import { extname } from 'node:path';
import type { Plugin } from 'vite';
import { manualFiles } from './pages.ts';

/** A browser works out the types of the other pictures from their bytes. */
const TYPES: Record<string, string> = { '.html': 'text/html', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** Puts `docs/` beside the app as `manual/`, where the service worker stores it with the rest. */
export const manual: Plugin = {
  name: 'manual',
  generateBundle() {
    for (const [path, source] of manualFiles(this.environment.config.root)) {
      this.emitFile({ type: 'asset', fileName: `manual/${path}`, source });
    }
  },
  configureServer({ middlewares, config }) {
    middlewares.use('/manual', ({ url = '' }, response, next) => {
      const file = manualFiles(config.root).get(url.slice(1));
      if (!file) return next();
      response.setHeader('content-type', TYPES[extname(url)] ?? 'application/octet-stream').end(file);
    });
  },
};
