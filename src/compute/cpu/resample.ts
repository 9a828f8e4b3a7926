import type { Simd } from '../../math/simd.ts';
import { view, wasm, withArena } from './wasm.ts';

/** Implements `Simd.resample`. A large reduction first averages blocks of pixels, which is cheaper. */
export const resample: Simd['resample'] = (image, { columns, rows, centre, right, down }, fill) =>
  withArena((arena) => {
    const pixelWidth = Math.hypot(...right);
    const pixelHeight = Math.hypot(...down);
    const blockSide = Math.max(1, Math.floor(Math.min(pixelWidth, pixelHeight) / 2));
    const pixels = arena.copy(image.data);
    if (blockSide > 1) wasm.shrink(pixels, image.width, image.height, blockSide);
    const width = Math.ceil(image.width / blockSide);
    const height = Math.ceil(image.height / blockSide);

    // Each output pixel is the mean of a grid of samples, about one for each block that it covers.
    const samplesOver = (length: number) => Math.max(1, Math.ceil(length / blockSide - 0.25));
    const samplesAcross = samplesOver(pixelWidth);
    const samplesDown = samplesOver(pixelHeight);
    const firstSample = [0, 1].map(
      (axis) =>
        centre[axis] +
        (0.5 / samplesAcross - columns / 2) * right[axis] +
        (0.5 / samplesDown - rows / 2) * down[axis] -
        blockSide / 2,
    );
    const stepAcross = right.map((length) => length / samplesAcross);
    const stepDown = down.map((length) => length / samplesDown);
    const grid = arena.copy(
      Float32Array.from([...firstSample, ...stepAcross, ...stepDown], (value) => value / blockSide),
    );

    const colour = arena.copy(Int32Array.of(...fill, 0));
    const length = 3 * columns * rows;
    const planes = arena.allocate(4 * length);
    wasm.resample(pixels, width, height, grid, colour, columns, rows, samplesAcross, samplesDown, planes);
    return view(Float32Array, planes, length).slice();
  });
