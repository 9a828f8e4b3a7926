import type { Compute } from '../../math/compute.ts';
import type { Matrix } from '../../math/matrix.ts';
import { checkedCompute } from '../checked.ts';
import { searchInParts } from '../searchable.ts';
import { Buffers } from './buffers.ts';
import { loadCells } from './cells.ts';
import { Kernels } from './kernels.ts';
import { GpuResident } from './resident.ts';

/** The most rows in a chunk of points, of whatever they are compared with, and of descriptors. */
export interface ChunkRows {
  points: number;
  others: number;
  descriptors: number;
}

// One dispatch takes one chunk of each. So it writes at most 128 MiB of products, the default binding limit, and sums
// at most 2^32 terms, which is about a tenth of a second on a weak laptop.
const CHUNK_ROWS: ChunkRows = { points: 65_536, others: 512, descriptors: Infinity };
const DESCRIPTOR_BYTES = 2 ** 27 - 4;
const CHUNK_VALUES = 2 ** 23;

export function gpuCompute(device: GPUDevice, chunkRows = CHUNK_ROWS): Compute {
  const kernels = new Kernels(device);
  const load = async (points: Matrix) => {
    const fitting = Math.ceil(CHUNK_VALUES / points.columns);
    const buffers = new Buffers(device);
    try {
      const rows = Math.min(chunkRows.points, fitting);
      const chunks = await kernels.operation(() => buffers.upload(points, rows));
      return new GpuResident(device, kernels, buffers, chunks, rows, Math.min(chunkRows.others, fitting));
    } catch (error) {
      buffers.free();
      throw error;
    }
  };

  const loadDescriptors: Compute['loadDescriptors'] = (points, cellStarts) => {
    const partRows = Math.min(chunkRows.descriptors, Math.floor(DESCRIPTOR_BYTES / points.columns));
    return searchInParts(points, cellStarts, partRows, (part, starts) => loadCells(device, kernels, part, starts));
  };

  return checkedCompute({ path: 'gpu', load, loadDescriptors });
}
