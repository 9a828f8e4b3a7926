import { randomUniform } from 'd3-random';
import type { Random } from '../math/random.ts';
import type { Simd } from '../math/simd.ts';
import type { Colour } from './pixels.ts';

export interface Distortion {
  /** The largest rotation, in radians. */
  turn: number;
  /** Scales all the other distortions. At 1 they are as strong as self-supervised training needs. */
  strength: number;
  /** Whether it may also be flipped from top to bottom. */
  flipsOver: boolean;
}

/**
 * A randomly augmented view, with the paper's distortions: rotation, flip, affine, blur, intensity and contrast.
 * Both views are three planes of `side` by `side`.
 */
export function augment(
  simd: Simd,
  view: Float32Array,
  side: number,
  background: Colour,
  { turn, strength, flipsOver }: Distortion,
  random: Random,
): Float32Array<ArrayBuffer> {
  const draw = randomUniform.source(random)(-1, 1);
  const within = (reach: number) => strength * reach * draw();
  const plane = side * side;
  const data = new Uint8ClampedArray(4 * plane).fill(255);
  for (let channel = 0; channel < 3; channel++) {
    for (let at = 0; at < plane; at++) data[4 * at + channel] = view[channel * plane + at];
  }
  const angle = turn * draw();
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const zoom = Math.exp(within(0.2));
  const flip = Math.sign(draw());
  const wide = flip * zoom * Math.exp(within(0.2));
  const tall = (flipsOver ? Math.sign(draw()) : 1) * zoom * Math.exp(within(0.2));
  const shear = within(0.25);
  const window = {
    columns: side,
    rows: side,
    centre: [side * (0.5 + within(0.05)), side * (0.5 + within(0.05))],
    right: [wide * cos, wide * sin],
    down: [tall * (shear * cos - sin), tall * (shear * sin + cos)],
  } as const;
  const planes = simd.resample({ width: side, height: side, data }, window, background);

  const sigma = (side / 128) * (1.2 * strength + within(1));
  const contrast = Math.exp(within(0.25));
  const intensity = within(4);
  background.forEach((level, channel) => {
    const values = planes.subarray(channel * plane, (channel + 1) * plane);
    const blurred = simd.blur({ width: side, height: side, values }, sigma).values;
    for (let at = 0; at < plane; at++) {
      values[at] = Math.max(0, Math.min(255, level + contrast * (blurred[at] - level) + intensity));
    }
  });
  return planes;
}
