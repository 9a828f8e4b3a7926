// Runs the kernel suite, and times the kernels and the networks, on Dawn, the WebGPU of Chromium, with no browser.
import './browser-globals.ts';
import { readFileSync } from 'node:fs';
import { env } from 'onnxruntime-web/webgpu';
import { gpuCompute } from '../../src/compute/gpu/compute.ts';
import { kernelCases, largeCases, SMALL_CHUNKS } from '../kernels/suite.ts';
import { pieces } from './pieces.ts';
import { measured } from './traffic.ts';

const bundled = (name) => readFileSync(`${import.meta.dirname}/${name}`);
const counts = { passed: 0, failed: 0 };

async function attempt(name, check) {
  try {
    await check();
    counts.passed++;
  } catch (error) {
    counts.failed++;
    console.log(`FAILED ${name}: ${error.message}`);
  }
}

env.webgpu.powerPreference = 'high-performance';
const adapter = await navigator.gpu.requestAdapter({ powerPreference: env.webgpu.powerPreference });
if (!adapter) {
  console.error('Found no WebGPU adapter. Install a Vulkan driver, or name its ICD file in VK_ICD_FILENAMES.');
  process.exit(1);
}
const { vendor, device: product, description, isFallbackAdapter: software } = adapter.info;
console.log(`Adapter: ${[vendor, product, description].filter(Boolean).join(', ')}`);
if (software) console.log('This is a SOFTWARE adapter: sizes are cut down, and the times say nothing about a GPU.');
const device = await adapter.requestDevice();
const compute = gpuCompute(device);

for (const [name, check] of [...kernelCases, ...largeCases]) await attempt(name, () => check(compute));
const chunked = gpuCompute(device, SMALL_CHUNKS);
for (const [name, check] of kernelCases) await attempt(`${name}, in small chunks`, () => check(chunked));
console.log(`Kernel suite: ${counts.passed} passed, ${counts.failed} failed`);

Object.assign(env.wasm, { wasmBinary: bundled('ort.wasm'), numThreads: 1 });
const hasHalves = adapter.features.has('shader-f16');
const table = {};
for (const [name, prepare] of Object.entries(pieces({ compute, bundled, software, hasHalves }))) {
  await attempt(name, async () => {
    const { work, differs } = await prepare();
    table[name] = { ...(await measured(work)), 'against the CPU': Number(differs.toPrecision(2)) };
  });
}
console.table(table);

console.log(counts.failed > 0 ? `${counts.failed} checks FAILED` : 'All checks passed');
// Dawn keeps the event loop alive.
process.exit(counts.failed > 0 ? 1 : 0);
