import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { gpuCompute } from '../../src/compute/gpu/compute.ts';
import { withResident } from '../../src/math/compute.ts';
import { matrix } from '../../src/math/matrix.ts';
import { launch } from '../../src/workers/launch.ts';
import { computeOpener } from '../../src/workers/open-compute.ts';
import { kernelCases, largeCases, SMALL_CHUNKS } from '../kernels/suite.ts';

// Here the page stands in for the project worker, and so asks itself for workers.
addEventListener('message', ({ data }) => {
  if (data?.calls) launch(data);
});

const openCompute = (forced) => computeOpener(forced)();

async function openDevice() {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error('These tests need a WebGPU adapter; a software one will do.');
  return adapter.requestDevice();
}

afterEach(() => vi.restoreAllMocks());

describe.each([
  ['the CPU pool', () => openCompute('cpu'), [...kernelCases, ...largeCases]],
  ['the GPU', () => openCompute('gpu'), [...kernelCases, ...largeCases]],
  ['the GPU in small chunks', async () => gpuCompute(await openDevice(), SMALL_CHUNKS), kernelCases],
])('%s', (_, open, cases) => {
  let compute;
  beforeAll(async () => {
    compute = await open();
  });
  for (const [name, check] of cases) test(name, () => check(compute));
});

describe('the GPU path', () => {
  test('frees every buffer, and submits and reads back no more for more steps', async () => {
    const compute = gpuCompute(await openDevice());
    const created = vi.spyOn(GPUDevice.prototype, 'createBuffer');
    const destroyed = vi.spyOn(GPUBuffer.prototype, 'destroy');
    const submitted = vi.spyOn(GPUQueue.prototype, 'submit');
    const mapped = vi.spyOn(GPUBuffer.prototype, 'mapAsync');
    await withResident(compute, matrix(10, 2), async (resident) => {
      await resident.lloyd(matrix(3, 2), 1);
      const reads = mapped.mock.calls.length;
      await resident.lloyd(matrix(3, 2), 9);
      expect(mapped).toHaveBeenCalledTimes(reads * 2);
      await resident.multiply(matrix(3, 2));
      expect(submitted).toHaveBeenCalledTimes(3);
    });
    expect(new Set(destroyed.mock.contexts).size).toBe(created.mock.calls.length);
  });

  test('rejects when the device reports an error, and works afterwards', async () => {
    const compute = gpuCompute(await openDevice(), { points: 2 ** 23, others: 512 });
    // One chunk of this many points needs more workgroups than a dispatch may have.
    const assignZeros = (rows) => withResident(compute, matrix(rows, 1), (resident) => resident.assign(matrix(1, 1)));
    await expect(assignZeros(2 ** 22)).rejects.toThrow('The graphics card failed');
    expect((await assignZeros(3)).labels).toHaveLength(3);
  });

  test('rejects once the device is lost', async () => {
    const device = await openDevice();
    const resident = await gpuCompute(device).load(matrix(4, 2));
    device.destroy();
    await expect(resident.assign(matrix(2, 2))).rejects.toThrow('The graphics card failed');
  });
});

describe('choosing a path', () => {
  const offerAdapter = (isFallbackAdapter) =>
    vi.spyOn(navigator.gpu, 'requestAdapter').mockImplementation(async () => {
      vi.mocked(navigator.gpu.requestAdapter).mockRestore();
      return { info: { isFallbackAdapter }, requestDevice: openDevice };
    });

  test('passes over a software adapter', async () => {
    offerAdapter(true);
    expect(await openCompute()).toMatchObject({ path: 'cpu', whyNotGpu: expect.stringContaining('cannot use') });
  });

  test('passes over a GPU that computes wrongly', async () => {
    offerAdapter(false);
    vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups').mockImplementation(() => {});
    expect(await openCompute()).toMatchObject({ path: 'cpu', whyNotGpu: expect.stringContaining('wrong answers') });
  });

  test('with no adapter, uses the CPU unless the GPU is forced', async () => {
    vi.spyOn(navigator.gpu, 'requestAdapter').mockResolvedValue(null);
    expect((await openCompute()).path).toBe('cpu');
    await expect(openCompute('gpu')).rejects.toThrow('cannot use a graphics card');
  });
});
