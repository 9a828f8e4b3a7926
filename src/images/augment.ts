import { randomUniform } from 'd3-random';
import type { Random } from '../math/random.ts';
import type { Simd } from '../math/simd.ts';
import type { Colour } from './pixels.ts';

/**
 * A randomly augmented view, with the paper's distortions: rotation, flip, affine, blur, intensity and contrast.
 * Both views are three planes of `side` by `side`. `turn` is the largest rotation, in radians.
 */
export function augment(
  simd: Simd,
  view: Float32Array,
  side: number,
  background: Colour,
  turn: number,
  random: Random,
): Float32Array<ArrayBuffer> {
  const within = (reach: number) => randomUniform.source(random)(-reach, reach)();
  const plane = side * side;
  const data = new Uint8ClampedArray(4 * plane).map((_, at) => view[(at % 4) * plane + (at >> 2)] ?? 255);
  const angle = within(turn);
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const zoom = Math.exp(within(0.2));
  const flip = Math.sign(within(1));
  const wide = flip * zoom * Math.exp(within(0.2));
  const tall = zoom * Math.exp(within(0.2));
  const shear = within(0.25);
  const window = {
    columns: side,
    rows: side,
    centre: [side * (0.5 + within(0.05)), side * (0.5 + within(0.05))],
    right: [wide * cos, wide * sin],
    down: [tall * (shear * cos - sin), tall * (shear * sin + cos)],
  } as const;
  const planes = simd.resample({ width: side, height: side, data }, window, background);

  const sigma = (side / 128) * (1.2 + within(1));
  const contrast = Math.exp(within(0.25));
  const intensity = within(4);
  background.forEach((level, channel) => {
    const values = planes.subarray(channel * plane, (channel + 1) * plane);
    const blurred = simd.blur({ width: side, height: side, values }, sigma).values;
    values.set(blurred.map((value) => Math.max(0, Math.min(255, level + contrast * (value - level) + intensity))));
  });
  return planes;
}
