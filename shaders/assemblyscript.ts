import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Plugin } from 'vite';

const QUERY = '?assemblyscript';
// The minimal runtime is the smallest whose heap reuses freed blocks.
const OPTIONS = ['-O3', '--noAssert', '--enable', 'simd', '--runtime', 'minimal', '--use', 'abort='];

/** `import bytes from './entry.ts?assemblyscript'` gives that file compiled to WebAssembly. */
export function assemblyScript(): Plugin {
  return {
    name: 'assemblyscript',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(QUERY)) return;
      // The compiler takes a second to load, so only runs that need it pay.
      const { main } = await import('assemblyscript/asc');
      const entry = id.slice(0, -QUERY.length);
      let binary = '';
      const { error, stderr } = await main(
        [basename(entry), '--baseDir', dirname(entry), '-o', 'out.wasm', ...OPTIONS],
        {
          writeFile(_name, contents) {
            binary = Buffer.from(contents).toString('base64');
          },
        },
      );
      if (error) this.error(`${error.message}\n${stderr.toString()}`);
      for (const name of await readdir(dirname(entry))) this.addWatchFile(join(dirname(entry), name));
      return `export default Uint8Array.from(atob('${binary}'), (byte) => byte.charCodeAt(0));`;
    },
  };
}
