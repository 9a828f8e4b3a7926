import type { Compute } from '../../math/compute.ts';
import { checkedCompute } from '../checked.ts';
import { Buffers } from './buffers.ts';
import { Kernels } from './kernels.ts';
import { GpuResident } from './resident.ts';

/** The most rows in a chunk of points, and in a chunk of whatever they are compared with. */
export interface ChunkRows {
  points: number;
  others: number;
}

// One dispatch takes one chunk of each. So it writes at most 128 MiB of products, the default binding limit, and sums
// at most 2^32 terms, which is about a tenth of a second on a weak laptop.
const CHUNK_ROWS: ChunkRows = { points: 65_536, others: 512 };
const CHUNK_VALUES = 2 ** 23;

export function gpuCompute(device: GPUDevice, chunkRows = CHUNK_ROWS): Compute {
  const kernels = new Kernels(device);
  return checkedCompute('gpu', async (points) => {
    const fitting = Math.ceil(CHUNK_VALUES / points.columns);
    const buffers = new Buffers(device);
    try {
      const chunks = await kernels.operation(() => buffers.upload(points, Math.min(chunkRows.points, fitting)));
      return new GpuResident(device, kernels, buffers, chunks, Math.min(chunkRows.others, fitting));
    } catch (error) {
      buffers.free();
      throw error;
    }
  });
}
