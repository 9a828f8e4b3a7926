import { CORRESPONDENCE, EDGE_POINTS, EDGE_REACH, EDGE_SCALES, type Simd } from '../../math/simd.ts';
import { withPlanes } from './planes.ts';
import { resample } from './resample.ts';
import { Shard } from './shard.ts';
import { Arena, BLOCK, view, wasm, withArena } from './wasm.ts';

/** Memory that is kept between calls, for kernels that run millions of times. */
class Scratch {
  readonly #arena = new Arena();
  #address = 0;
  #bytes = 0;

  reserve(bytes: number): number {
    if (bytes > this.#bytes) {
      this.#arena.free();
      this.#bytes = 2 * bytes;
      this.#address = this.#arena.allocate(this.#bytes);
    }
    return this.#address;
  }
}

const scratch = new Scratch();

export const simd: Simd = {
  multiply(a, b) {
    const shard = new Shard(a);
    try {
      return shard.multiply(b);
    } finally {
      shard.free();
    }
  },

  withPlanes,
  resample,

  blur: (plane, sigma) =>
    withPlanes(({ hold, blur }) => ({ ...plane, values: blur(hold(plane), sigma).values.slice() })),

  consensus(correspondences, { trials, tolerance, scaleGate, angleGate }) {
    const count = correspondences.length / CORRESPONDENCE;
    if (count < 2) return { similarity: [1, 0, 0, 0], weight: 0, tried: 0, passed: 0 };
    // The scratch memory holds the result, then the correspondences, then the kernel's table.
    const best = scratch.reserve(4 * CORRESPONDENCE * (3 * count + 9));
    const memory = view(Float32Array, best, CORRESPONDENCE * (count + 1));
    memory.set(correspondences, CORRESPONDENCE);
    const source = best + 4 * CORRESPONDENCE;
    wasm.consensus(source, count, best + memory.byteLength, trials, tolerance, scaleGate, Math.cos(angleGate), best);
    return {
      similarity: [memory[0], memory[1], memory[2], memory[3]],
      weight: memory[4],
      tried: memory[5],
      passed: memory[6],
    };
  },

  bestPath: ({ width, height, values }, climb) =>
    withArena((arena) => {
      const path = arena.allocate(4 * width);
      wasm.bestPath(arena.copy(values), width, height, climb, arena.allocate(4 * (width + 1) * height), path);
      return view(Int32Array, path, width).slice();
    }),

  edgeTable(edges) {
    const blocks = Math.ceil(edges.length / BLOCK);
    const padded = EDGE_POINTS + 2 * EDGE_REACH;
    const interleaved = new Int16Array(blocks * padded * EDGE_SCALES * BLOCK);
    edges.forEach((edge, i) =>
      edge.forEach((value, at) => {
        const point = Math.floor(i / BLOCK) * padded + EDGE_REACH + (at % EDGE_POINTS);
        interleaved[(point * EDGE_SCALES + Math.floor(at / EDGE_POINTS)) * BLOCK + (i % BLOCK)] = value;
      }),
    );
    const held = new Arena();
    const table = held.copy(interleaved);
    const scores = held.allocate(2 * BLOCK * blocks);
    return {
      align(edge, slip) {
        withArena((arena) => wasm.alignEdges(arena.copy(edge), table, blocks, slip, scores));
        return view(Int16Array, scores, edges.length).slice();
      },
      release: () => held.free(),
    };
  },

  codeTable(codes, bucketStarts) {
    const arena = new Arena();
    const table = arena.copy(codes);
    const starts = arena.copy(bucketStarts);
    return {
      nearest(code, buckets, m, positions) {
        // The scratch memory holds the code, the buckets, the m positions found, and then the kernel's candidates.
        const asked = scratch.reserve(16 + 4 * buckets.length + 4 * m + 8 * 129 * m);
        const request = view(Uint32Array, asked, 4 + buckets.length);
        request.set(code);
        request.set(buckets, 4);
        const answer = asked + request.byteLength;
        const count = wasm.nearestCodes(table, starts, asked, asked + 16, buckets.length, m, answer + 4 * m, answer);
        positions.set(view(Int32Array, answer, count));
        return count;
      },
      release: () => arena.free(),
    };
  },
};
