// Bundles tests/dawn/main.ts with everything it needs on a Linux host that has a GPU but no browser and no network.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { build } from 'vite';
import dinov2Manifest from '../../models/dinov2.json';
import { dinov2 } from '../../models/dinov2.ts';
import { loadWeights } from '../../models/weights.ts';
import { assemblyScript } from '../../shaders/assemblyscript.ts';
import { RECIPES } from '../../src/embedding/recipes.ts';

const MOST_MEBIBYTES = 64;
const root = join(import.meta.dirname, '../..');
const out = join(import.meta.dirname, 'out');
const folder = join(out, 'baleen-dawn');
const archive = `${folder}.tar.xz`;
const dawn = `dist/linux-${process.arch}/dawn.node`;

if (process.platform !== 'linux') throw new Error('The bundle holds this Node binary, so build it on Linux.');

const multiarch = `/usr/lib/${process.arch === 'x64' ? 'x86_64' : 'aarch64'}-linux-gnu`;
const loader = [multiarch, '/usr/lib64', '/usr/lib', '/usr/lib/chromium', '/opt/google/chrome']
  .map((directory) => join(directory, 'libvulkan.so.1'))
  .find(existsSync);
if (!loader) console.warn('Found no Vulkan loader to include, so the host must have libvulkan.so.1.');

rmSync(out, { recursive: true, force: true });
await build({
  root,
  configFile: false,
  publicDir: false,
  logLevel: 'warn',
  plugins: [assemblyScript()],
  // The one build of ONNX Runtime serves both providers.
  resolve: { alias: { 'onnxruntime-web/wasm': 'onnxruntime-web/webgpu' } },
  ssr: { noExternal: true },
  build: {
    ssr: 'tests/dawn/main.ts',
    outDir: folder,
    rolldownOptions: { output: { entryFileNames: 'main.mjs', codeSplitting: false } },
  },
});

const files = {
  run: join(import.meta.dirname, 'run.sh'),
  node: process.execPath,
  // The webgpu package looks for it here, beside its own code.
  [dawn]: join(root, 'node_modules/webgpu', dawn),
  'ort.wasm': join(root, 'node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.asyncify.wasm'),
  'model.onnx': join(root, 'public/models', RECIPES.specimen.looks[0].network),
  ...(loader && { 'lib/libvulkan.so.1': loader }),
};
for (const [name, source] of Object.entries(files)) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  copyFileSync(source, join(folder, name));
}

// The whole finder would not fit, and its twelve blocks are alike.
writeFileSync(join(folder, 'finder.onnx'), dinov2(await loadWeights(dinov2Manifest), 1, false));

execFileSync('tar', ['-I', 'xz -3 -T0', '-cf', archive, '-C', out, basename(folder)], { stdio: 'inherit' });
rmSync(folder, { recursive: true });
const mebibytes = statSync(archive).size / 2 ** 20;
console.log(`${relative(root, archive)}: ${mebibytes.toFixed(1)} MiB`);
if (mebibytes > MOST_MEBIBYTES) throw new Error(`The bundle must stay under ${MOST_MEBIBYTES} MiB.`);
