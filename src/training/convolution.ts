import { cross, range } from 'd3-array';
import type { Matrix as Dense } from 'ml-matrix';
import { product, reshape, transposed } from './operators.ts';
import { detached, type Tape, type Value } from './tape.ts';
import { transformsFor } from './winograd.ts';

// A map is [height, width, batch, channels], and a kernel is [side, side, inputs, outputs]. In that order every step
// of a convolution, and of its gradients, is one large matrix product.

/** Multiplies each run along an axis by a fixed matrix. `before` is the size of the axes in front of it. */
function alongAxis(tape: Tape, transform: Dense, value: Value, before: number): Value {
  const { rows, columns } = transform;
  if (rows === columns && transform.to1DArray().every((weight, at) => weight === Number(at % (rows + 1) === 0)))
    return value;
  const weights = tape.constant([rows, columns], transform.to1DArray());
  return product(tape, weights, reshape(tape, value, [before, columns, -1]));
}

/** Down the first axis, then across the second. */
function transform(tape: Tape, value: Value, down: Dense, across: Dense): Value {
  return alongAxis(tape, across, alongAxis(tape, down, value, 1), down.rows);
}

/** Padded with zeros to keep the size, as a stride allows. A kernel of side 3 takes a quarter of the usual products. */
export function convolve(tape: Tape, map: Value, kernel: Value, stride: number): Value {
  const [height, width, batch, inputs] = map.shape;
  const [side, , , outputs] = kernel.shape;
  const down = transformsFor(height, side, stride);
  const across = transformsFor(width, side, stride);
  const tiles = transform(tape, map, down.input, across.input);
  const taps = transform(tape, kernel, down.kernel, across.kernel);
  // With one point across, all the rows of tiles lie together and make one product.
  const tileRows = across.points === 1 ? 1 : down.tiles;
  const products = product(
    tape,
    reshape(tape, tiles, [down.points, tileRows, across.points, -1, inputs]),
    reshape(tape, taps, [down.points, 1, across.points, inputs, outputs]),
  );
  const result = transform(tape, products, down.output, across.output);
  return reshape(tape, result, [down.output.rows, across.output.rows, batch, outputs]);
}

/**
 * The same for a batch of images, [batch, channels, height, width]. They have too few channels for tiles to pay, and
 * need no gradient, so each window is laid out as a row.
 */
export function convolveImages(tape: Tape, images: Value, kernel: Value, stride: number): Value {
  const [batch, channels, height, width] = images.shape;
  const [side, , , outputs] = kernel.shape;
  const margin = side >> 1;
  const [paddedHeight, paddedWidth] = [height + 2 * margin, width + 2 * margin];
  const pads = [0, 0, margin, margin, 0, 0, margin, margin];
  const padded = tape.node('Pad', [images, pads], [batch, channels, paddedHeight, paddedWidth]);
  const byPixel = transposed(tape, reshape(tape, padded, [batch, -1]));

  const [rows, columns] = [range(0, height, stride), range(0, width, stride)];
  const corners = cross(rows, columns, (y, x) => y * paddedWidth + x);
  const offsets = cross(range(side), range(side), (y, x) => y * paddedWidth + x).flatMap((offset) =>
    range(channels).map((channel) => channel * paddedHeight * paddedWidth + offset),
  );
  const pixels = cross(offsets, corners, (offset, corner) => offset + corner);
  const windows = reshape(tape, tape.node('Gather', [byPixel, pixels], [pixels.length, batch]), [offsets.length, -1]);

  const result = tape.node(
    'Gemm',
    [windows, reshape(tape, detached(kernel), [-1, outputs])],
    [corners.length * batch, outputs],
    { transA: 1 },
  );
  const pullback = (gradient: Value) =>
    reshape(tape, product(tape, windows, reshape(tape, gradient, [-1, outputs])), kernel.shape);
  return reshape(tape, tape.derive(result, [kernel, pullback]), [rows.length, columns.length, batch, outputs]);
}
