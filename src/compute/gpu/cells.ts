import type { Descriptors } from '../../math/neighbours.ts';
import type { Part } from '../searchable.ts';
import { Buffers, read } from './buffers.ts';
import type { Kernels } from './kernels.ts';

/** One dispatch takes queries until it would compare this many bytes, or write too much. */
const MOST_TERMS = 2 ** 32;
const MOST_QUERIES = 8192;

/** Descriptors on the device, searched by shaders/neighbours.wgsl. */
export async function loadCells(
  device: GPUDevice,
  kernels: Kernels,
  points: Descriptors,
  cellStarts: Uint32Array,
): Promise<Part> {
  const { columns } = points;
  const owned = new Buffers(device);
  const resident = await kernels
    .operation(() => owned.fill([columns / 4], points.values))
    .catch((error: unknown) => {
      owned.free();
      throw error;
    });

  async function search(scratch: Buffers, queries: Descriptors, k: number, probes: Int32Array) {
    const probesPerQuery = probes.length / queries.rows;
    const spans = new Uint32Array(2 * probes.length);
    probes.forEach((cell, i) => {
      if (cell >= 0) spans.set(cellStarts.subarray(cell, cell + 2), 2 * i);
    });

    /** Where the queries end that one dispatch can take, starting from `first`. */
    function dispatchEnd(first: number): number {
      const limit = Math.min(queries.rows, first + MOST_QUERIES);
      let end = first;
      for (let terms = 0; end < limit && terms < MOST_TERMS; end++) {
        for (let i = end * probesPerQuery; i < (end + 1) * probesPerQuery; i++)
          terms += columns * (spans[2 * i + 1] - spans[2 * i]);
      }
      return end;
    }

    const found = new Int32Array(2 * k * queries.rows);
    let first = 0;
    while (first < queries.rows) {
      const end = dispatchEnd(first);
      const output = scratch.create(8 * k * (end - first));
      const asked = scratch.fill([columns / 4], queries.values.subarray(first * columns, end * columns));
      const where = scratch.fill(
        [k, probesPerQuery],
        spans.subarray(2 * first * probesPerQuery, 2 * end * probesPerQuery),
      );
      await kernels.run('neighbours', [resident, asked, where, output], end - first);
      found.set(new Int32Array(await read(device, output)), 2 * k * first);
      scratch.free();
      first = end;
    }
    return found;
  }

  return {
    nearest(queries, k, probes) {
      const scratch = new Buffers(device);
      return kernels.operation(() => search(scratch, queries, k, probes)).finally(() => scratch.free());
    },
    // In turn, so that searches already asked for finish first.
    release: () => void kernels.operation(() => owned.free()).catch(() => undefined),
  };
}
