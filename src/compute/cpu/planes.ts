import type { Plane, Planes } from '../../math/simd.ts';
import { view, wasm, withArena, type Arena } from './wasm.ts';

/** The kernels work on several values at a time, and may run this far past the end. */
const SPARE = 16;

class WasmPlane implements Plane {
  readonly address: number;
  #values?: Float32Array<ArrayBuffer>;

  constructor(
    arena: Arena,
    readonly width: number,
    readonly height: number,
  ) {
    this.address = arena.allocate(4 * (width * height + SPARE));
  }

  /** A view is emptied whenever the memory grows. */
  get values(): Float32Array<ArrayBuffer> {
    if (!this.#values?.length) this.#values = view(Float32Array, this.address, this.width * this.height);
    return this.#values;
  }
}

const addressOf = (plane: Plane) => (plane as WasmPlane).address;

function gaussianKernel(sigma: number, radius: number): Float32Array {
  const weights = new Float32Array(2 * radius + 1).map((_, i) => Math.exp(-((i - radius) ** 2) / (2 * sigma ** 2)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

export function withPlanes<T>(work: (planes: Planes) => T): T {
  return withArena((arena) => {
    const blank = (width: number, height: number) => new WasmPlane(arena, width, height);
    return work({
      blank,
      hold({ width, height, values }) {
        const held = blank(width, height);
        held.values.set(values);
        return held;
      },
      blur(plane, sigma) {
        const radius = Math.ceil(3 * sigma);
        const weights = arena.copy(gaussianKernel(sigma, radius));
        const blurred = blank(plane.width, plane.height);
        wasm.blur(addressOf(plane), plane.width, plane.height, weights, radius, blurred.address);
        return blurred;
      },
      hessian(plane, gain) {
        const response = blank(plane.width, plane.height);
        wasm.hessian(addressOf(plane), plane.width, plane.height, gain, response.address);
        return response;
      },
      maxima: (plane, border, least, [finer, coarser] = [plane, plane]) =>
        withArena((own) => {
          const { width, height } = plane;
          const found = own.allocate(2 * width * height);
          const count = wasm.maxima(...[plane, finer, coarser].map(addressOf), width, height, border, least, found);
          return view(Uint32Array, found, count).slice();
        }),
      sample(plane, x, y, a, b, c, d, patch) {
        wasm.samplePatch(addressOf(plane), plane.width, plane.height, x, y, a, b, c, d, patch.width, addressOf(patch));
      },
      gradients(patch, window, lengths, directions) {
        wasm.gradients(addressOf(patch), patch.width, addressOf(window), addressOf(lengths), addressOf(directions));
      },
      vote(lengths, directions, votes) {
        wasm.vote(addressOf(lengths), addressOf(directions), (lengths.width - 1) / 5, addressOf(votes));
      },
    });
  });
}
