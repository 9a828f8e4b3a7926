import type { Compute } from '../../math/compute.ts';
import type { Matrix } from '../../math/matrix.ts';
import { checkedCompute } from '../checked.ts';
import { searchInParts } from '../searchable.ts';
import { Buffers } from './buffers.ts';
import { loadCells } from './cells.ts';
import { Kernels, MOST_TERMS } from './kernels.ts';
import { GpuResident, type Limits } from './resident.ts';

// One dispatch takes one chunk of each. So it writes at most 128 MiB of products, the default binding limit, and sums
// no more terms than a submission may.
const LIMITS: Limits = { points: 65_536, others: 512, descriptors: Infinity, terms: MOST_TERMS };
/** It leaves room for a header, and for filling the last block of rows. */
const DESCRIPTOR_BYTES = 2 ** 27 - 2 ** 16;
const CHUNK_VALUES = 2 ** 23;

export function gpuCompute(device: GPUDevice, given: Partial<Limits> = {}): Compute {
  const limits = { ...LIMITS, ...given };
  const kernels = new Kernels(device);
  const load = async (points: Matrix) => {
    const fitting = Math.ceil(CHUNK_VALUES / points.columns);
    const buffers = new Buffers(device);
    try {
      const rows = Math.min(limits.points, fitting);
      const chunks = await kernels.operation(() => buffers.upload(points, rows));
      return new GpuResident(device, kernels, buffers, chunks, points.columns, {
        ...limits,
        points: rows,
        others: Math.min(limits.others, fitting),
      });
    } catch (error) {
      buffers.free();
      throw error;
    }
  };

  const loadDescriptors: Compute['loadDescriptors'] = (points, cellStarts) => {
    const partRows = Math.min(limits.descriptors, Math.floor(DESCRIPTOR_BYTES / points.columns));
    return searchInParts(points, cellStarts, partRows, (part, starts) =>
      loadCells(device, kernels, part, starts, limits.terms),
    );
  };

  return checkedCompute({ path: 'gpu', load, loadDescriptors });
}
