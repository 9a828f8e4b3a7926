// Runs the kernel suite, kernel timings and the model on Dawn, the WebGPU of Chromium, with no browser.
import './browser-globals.ts';
import { readFileSync } from 'node:fs';
import { env } from 'onnxruntime-web/webgpu';
import { gpuCompute } from '../../src/compute/gpu/compute.ts';
import { givesKnownAnswer } from '../../src/embedding/known-answer.ts';
import { openNetwork } from '../../src/embedding/network.ts';
import { RECIPES } from '../../src/embedding/recipes.ts';
import { row } from '../../src/math/matrix.ts';
import { randomMatrix } from '../kernels/reference.ts';
import { kernelCases, largeCases, SMALL_CHUNKS } from '../kernels/suite.ts';
import { milliseconds, timeKernels } from '../../src/compute/timings.ts';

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

await attempt('kernel timings', async () => {
  for await (const [name, time] of timeKernels(compute, software ? 2000 : 1e6)) {
    console.log(`${time.toFixed(1).padStart(9)} ms  ${name}`);
  }
});

await attempt('the model', async () => {
  const [{ network: name, side, outputs: stages }] = RECIPES.specimen.looks;
  Object.assign(env.wasm, { wasmBinary: bundled('ort.wasm'), numThreads: 1 });
  const network = await openNetwork(bundled('model.onnx'), 'webgpu');
  for (const stage of stages) {
    if (!(await givesKnownAnswer(network, stage))) throw new Error(`Output ${stage} gave a wrong answer.`);
  }
  console.log(`Model: ${name} gives the known answers on the WebGPU provider`);
  for (const batch of software ? [1] : [16, 64, 256]) {
    const pixels = randomMatrix(batch, 3 * side * side, 1);
    const views = Array.from({ length: batch }, (_, view) => row(pixels, view));
    const rate = (1000 * batch) / (await milliseconds(() => network.means(views, side, stages)));
    console.log(`${rate.toFixed(1).padStart(9)} views/s at ${side} px in batches of ${batch}`);
  }
});

console.log(counts.failed > 0 ? `${counts.failed} checks FAILED` : 'All checks passed');
// Dawn keeps the event loop alive.
process.exit(counts.failed > 0 ? 1 : 0);
