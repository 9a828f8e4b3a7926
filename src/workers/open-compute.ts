import { computeChooser, type OpenPath } from '../compute/choosing.ts';
import { poolCompute } from '../compute/cpu/pool.ts';
import type { ShardHost } from '../compute/cpu/shard-host.ts';
import { gpuCompute } from '../compute/gpu/compute.ts';
import { checkKnownAnswer } from '../compute/known-answer.ts';
import type { Compute } from '../math/compute.ts';
import { spawn } from './spawn.ts';

/** Past this, memory bandwidth and messages eat what another core would add. */
const MOST_WORKERS = 8;

/** Only a forced GPU may be a software one. */
export function computeOpener(forced?: Compute['path']): () => Promise<Compute> {
  return computeChooser({ gpu: (onLost) => openGpu(forced === 'gpu', onLost), cpu: openCpu }, forced);
}

async function openGpu(allowSoftware: boolean, onLost: () => void): Promise<OpenPath> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter || (adapter.info.isFallbackAdapter && !allowSoftware))
    throw new Error('This browser cannot use a graphics card (WebGPU).');
  const device = await adapter.requestDevice();
  try {
    const compute = gpuCompute(device);
    await checkKnownAnswer(compute);
    void device.lost.then(onLost);
    return { compute, close: () => device.destroy() };
  } catch (error) {
    device.destroy();
    throw error;
  }
}

function openCpu(onLost: () => void): Promise<OpenPath> {
  const close = () => workers.forEach((worker) => worker.stop());
  function lose() {
    close();
    onLost();
  }
  const start = () => spawn<ShardHost>('kernel', lose);
  const workers = Array.from({ length: Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS) }, start);
  return Promise.resolve({ compute: poolCompute(workers), close });
}
