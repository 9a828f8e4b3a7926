import { sliceDescriptors, type Descriptors } from '../../math/neighbours.ts';
import type { Part } from '../searchable.ts';
import { Buffers } from './buffers.ts';
import { fetchAll, workgroups, type Kernels } from './kernels.ts';

/** One dispatch takes queries until it would compare too many bytes, or write too much. */
const MOST_QUERIES = { neighbours: 8192, nearestDescriptor: 2 ** 17 };
/** A query that compares more bytes than this would keep a single invocation busy for too long. */
const MOST_TERMS_ALONE = 2 ** 20;
const BLOCK = 32;

/** Laid out as `Rows` in shaders/bytes.wgsl. */
function upload(buffers: Buffers, { rows, columns, values }: Descriptors): GPUBuffer {
  const words = columns / 4;
  const plain = new Uint32Array(values.buffer, values.byteOffset, rows * words);
  const blocked = new Uint32Array(Math.ceil(rows / BLOCK) * BLOCK * words);
  for (let row = 0; row < rows; row++) {
    const start = (row - (row % BLOCK)) * words + (row % BLOCK);
    for (let word = 0; word < words; word++) blocked[start + word * BLOCK] = plain[row * words + word];
  }
  return buffers.fill([words], blocked);
}

/** Descriptors on the device. A dispatch compares about `mostTerms` bytes at most. */
export async function loadCells(
  device: GPUDevice,
  kernels: Kernels,
  points: Descriptors,
  cellStarts: Uint32Array,
  mostTerms: number,
): Promise<Part> {
  const owned = new Buffers(device);
  const resident = await kernels
    .operation(() => upload(owned, points))
    .catch((error: unknown) => {
      owned.free();
      throw error;
    });

  async function search(scratch: Buffers, queries: Descriptors, k: number, probes: Int32Array) {
    const each = probes.length / queries.rows;
    const spans = new Uint32Array(2 * probes.length);
    const termsByQuery = new Float64Array(queries.rows);
    probes.forEach((cell, i) => {
      if (cell < 0) return;
      spans[2 * i] = cellStarts[cell];
      spans[2 * i + 1] = cellStarts[cell + 1];
      termsByQuery[Math.floor(i / each)] += points.columns * (cellStarts[cell + 1] - cellStarts[cell]);
    });
    const isAlone = k === 1 && termsByQuery.every((terms) => terms <= MOST_TERMS_ALONE);
    const kernel = isAlone ? 'nearestDescriptor' : 'neighbours';

    const firsts: number[] = [];
    const kept = [];
    for (let end = 0; end < queries.rows;) {
      const first = end;
      const limit = Math.min(queries.rows, first + MOST_QUERIES[kernel]);
      let terms = 0;
      while (end < limit && terms < mostTerms) terms += termsByQuery[end++];
      const count = end - first;
      const asked = upload(scratch, sliceDescriptors(queries, first, end));
      const where = scratch.fill([k, each], spans.subarray(2 * first * each, 2 * end * each));
      const output = scratch.create(8 * k * count);
      await kernels.run(kernel, [resident, asked, where, output], terms, [isAlone ? workgroups(count) : count]);
      firsts.push(first);
      kept.push(kernels.keep(scratch, output));
    }
    const found = new Int32Array(2 * k * queries.rows);
    (await fetchAll(kept)).forEach((bytes, i) => found.set(new Int32Array(bytes), 2 * k * firsts[i]));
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
