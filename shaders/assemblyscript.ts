import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Plugin } from 'vite';

const QUERY = '?assemblyscript';
// The minimal runtime is the smallest whose heap reuses freed blocks.
const OPTIONS = ['-O3', '--noAssert', '--runtime', 'minimal', '--use', 'abort='];

/** Rejects with the compiler's messages. */
async function compile(entry: string, ...features: string[]): Promise<string> {
  // The compiler takes a second to load, so only runs that need it pay.
  const { main } = await import('assemblyscript/asc');
  const files = [basename(entry), '--baseDir', dirname(entry), '-o', 'out.wasm'];
  let binary = '';
  const { error, stderr } = await main([...files, ...OPTIONS, '--enable', features.join()], {
    writeFile(_name, contents) {
      binary = Buffer.from(contents).toString('base64');
    },
  });
  if (error) throw new Error(`${error.message}\n${stderr.toString()}`);
  return `Uint8Array.from(atob('${binary}'), (byte) => byte.charCodeAt(0))`;
}

/** `import { plain, relaxed } from './entry.ts?assemblyscript'` gives that file compiled without and with relaxed SIMD. */
export function assemblyScript(): Plugin {
  return {
    name: 'assemblyscript',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(QUERY)) return;
      const entry = id.slice(0, -QUERY.length);
      for (const name of await readdir(dirname(entry))) this.addWatchFile(join(dirname(entry), name));
      const plain = await compile(entry, 'simd');
      const relaxed = await compile(entry, 'simd', 'relaxed-simd');
      return `export const plain = ${plain}, relaxed = ${relaxed};`;
    },
  };
}
