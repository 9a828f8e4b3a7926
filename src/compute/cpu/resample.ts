import type { Simd } from '../../math/simd.ts';
import { view, wasm, withArena } from './wasm.ts';

export const resample: Simd['resample'] = (image, { columns, rows, centre, right, down }, fill) =>
  withArena((arena) => {
    const reach = [Math.hypot(...right), Math.hypot(...down)];
    const factor = Math.max(1, Math.floor(Math.min(...reach) / 2));
    const pixels = arena.copy(image.data);
    if (factor > 1) wasm.shrink(pixels, image.width, image.height, factor);
    const [across, downwards] = reach.map((length) => Math.max(1, Math.ceil(length / factor - 0.25)));
    const first = [0, 1].map(
      (axis) =>
        centre[axis] +
        (0.5 / across - columns / 2) * right[axis] +
        (0.5 / downwards - rows / 2) * down[axis] -
        factor / 2,
    );
    const steps = [...first, ...right.map((step) => step / across), ...down.map((step) => step / downwards)];
    const lists = [Float32Array.from(steps, (step) => step / factor), Int32Array.of(...fill, 0)].map((list) =>
      arena.copy(list),
    );
    const planes = arena.allocate(12 * columns * rows);
    const [width, height] = [image.width, image.height].map((side) => Math.ceil(side / factor));
    wasm.resample(pixels, width, height, ...lists, columns, rows, across, downwards, planes);
    return view(Float32Array, planes, 3 * columns * rows).slice();
  });
