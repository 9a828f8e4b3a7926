import { randomUniform } from 'd3-random';
import type { Random } from '../math/random.ts';
import type { Simd } from '../math/simd.ts';
import type { Colour } from './pixels.ts';

/**
 * Another look at the same thing, with the paper's distortions: rotation, flip, affine, blur, intensity and contrast.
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
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const zoom = Math.exp(within(0.2));
  const [wide, tall] = [Math.sign(within(1)) * zoom * Math.exp(within(0.2)), zoom * Math.exp(within(0.2))];
  const shear = within(0.25);
  const window = {
    columns: side,
    rows: side,
    centre: [side * (0.5 + within(0.05)), side * (0.5 + within(0.05))],
    right: [wide * cos, wide * sin],
    down: [tall * (shear * cos - sin), tall * (shear * sin + cos)],
  } as const;
  const planes = simd.resample({ width: side, height: side, data }, window, background);

  const [sigma, contrast, intensity] = [(side / 128) * (1.2 + within(1)), Math.exp(within(0.25)), within(4)];
  background.forEach((level, channel) => {
    const values = planes.subarray(channel * plane, (channel + 1) * plane);
    const blurred = simd.blur({ width: side, height: side, values }, sigma).values;
    values.set(blurred.map((value) => Math.max(0, Math.min(255, level + contrast * (value - level) + intensity))));
  });
  return planes;
}
