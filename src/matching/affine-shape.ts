import { samplePatch, type Region, type ScaleSpace } from './scale-space.ts';

const SIDE = 17;
const STEP = 0.6;
const MOST_ITERATIONS = 10;
/** The ratio of the second-moment matrix's eigenvalues that counts as round. */
const ROUND_ENOUGH = 0.9;
/** The largest ratio of a region's axes. A longer one lies on an edge, where its position is not well defined. */
const LONGEST = 5;

const WINDOW = new Float32Array(SIDE * SIDE).map((_, i) =>
  Math.exp(-(((i % SIDE) - 8) ** 2 + (Math.floor(i / SIDE) - 8) ** 2) / (2 * 3.5 ** 2)),
);

/** Stretches a region until its gradients are the same in all directions (Baumberg 2000); nothing if that diverges. */
export function adaptShape(space: ScaleSpace, start: Region): Region | undefined {
  const region = { ...start };
  const held = space.planes.blank(SIDE, SIDE);
  const patch = held.values;
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    samplePatch(space, region, STEP, 0.6, held);
    let xx = 0;
    let xy = 0;
    let yy = 0;
    for (let y = 1; y < SIDE - 1; y++) {
      for (let at = y * SIDE + 1; at < (y + 1) * SIDE - 1; at++) {
        const dx = patch[at + 1] - patch[at - 1];
        const dy = patch[at + SIDE] - patch[at - SIDE];
        xx += WINDOW[at] * dx * dx;
        xy += WINDOW[at] * dx * dy;
        yy += WINDOW[at] * dy * dy;
      }
    }
    const root = Math.sqrt(xx * yy - xy * xy);
    if (!(root > 0)) return;
    const gap = Math.hypot(xx - yy, 2 * xy);
    if (xx + yy - gap > ROUND_ENOUGH * (xx + yy + gap)) return { ...region, shape: keepUpright(region.shape) };

    // The matrix's inverse square root, scaled to determinant 1.
    const scale = 1 / Math.sqrt(root * (xx + yy + 2 * root));
    const p = (yy + root) * scale;
    const q = -xy * scale;
    const r = (xx + root) * scale;
    const [a, b, c, d] = region.shape;
    region.shape = [a * p + b * q, a * q + b * r, c * p + d * q, c * q + d * r];
    if (region.shape.reduce((sum, value) => sum + value * value, 0) > LONGEST + 1 / LONGEST) return;
  }
}

/** The same ellipse, turned so that down in its patch is down in the image. */
function keepUpright([a, b, c, d]: Region['shape']): Region['shape'] {
  const width = Math.hypot(a, b);
  return [width, 0, (a * c + b * d) / width, 1 / width];
}
