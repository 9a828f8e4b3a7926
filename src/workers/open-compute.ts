import { poolCompute } from '../compute/cpu/pool.ts';
import type { ShardHost } from '../compute/cpu/shard-host.ts';
import { gpuCompute } from '../compute/gpu/compute.ts';
import { checkKnownAnswer } from '../compute/known-answer.ts';
import type { Compute } from '../math/compute.ts';
import { spawn } from './spawn.ts';

/** Past this, memory bandwidth and messages eat what another core would add. */
const MOST_WORKERS = 8;

/** The GPU if there is a real one that computes correctly, or else the CPU. A forced GPU may be a software one.
 * `onLost` hears when the device or a worker has gone, and another must be opened. */
export async function openCompute(forced?: Compute['path'], onLost?: () => void): Promise<Compute> {
  if (forced === 'cpu') return openCpu(onLost);
  if (forced === 'gpu') return openGpu({ allowSoftware: true }, onLost);
  return openGpu({ allowSoftware: false }, onLost).catch(() => openCpu(onLost));
}

async function openGpu({ allowSoftware }: { allowSoftware: boolean }, onLost?: () => void): Promise<Compute> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter || (adapter.info.isFallbackAdapter && !allowSoftware)) {
    throw new Error('This browser cannot use a graphics card (WebGPU). Run Baleen on the processor instead.');
  }
  const device = await adapter.requestDevice();
  try {
    const compute = gpuCompute(device);
    await checkKnownAnswer(compute);
    void device.lost.then(onLost);
    return compute;
  } catch (error) {
    device.destroy();
    throw error;
  }
}

function openCpu(onLost?: () => void): Compute {
  function lose() {
    for (const worker of workers) worker.stop();
    onLost?.();
  }
  const start = () => spawn<ShardHost>('kernel', lose);
  const workers = Array.from({ length: Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS) }, start);
  return poolCompute(workers);
}
