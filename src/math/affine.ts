/** (x, y) goes to (a x + c y + e, b x + d y + f), in the order that canvas and CSS use. */
export type Affine = readonly [a: number, b: number, c: number, d: number, e: number, f: number];
export type Point = readonly [x: number, y: number];

export function applyAffine([a, b, c, d, e, f]: Affine, [x, y]: Point): Point {
  return [a * x + c * y + e, b * x + d * y + f];
}

/** `inner` first, then `outer`. */
export function compose(outer: Affine, inner: Affine): Affine {
  const [a, b, c, d] = outer;
  const turn = (x: number, y: number) => [a * x + c * y, b * x + d * y] as const;
  return [...turn(inner[0], inner[1]), ...turn(inner[2], inner[3]), ...applyAffine(outer, [inner[4], inner[5]])];
}

export function invert([a, b, c, d, e, f]: Affine): Affine {
  const scale = 1 / (a * d - b * c);
  return [d * scale, -b * scale, -c * scale, a * scale, (c * f - d * e) * scale, (b * e - a * f) * scale];
}

/** Enough to hold a few inliers along a line to the first guess, and too little to matter against a real spread. */
const STIFFNESS = 2000;
/** No two views of one animal differ by more stretch than this. */
const MOST_STRETCH = 2.5;

/** The least-squares map from each pair's second point to its first, drawn toward `guess`. It never mirrors. */
export function fitAffine(pairs: readonly (readonly [Point, Point])[], guess: Affine): Affine {
  const mean = (side: 0 | 1, axis: 0 | 1) => pairs.reduce((sum, pair) => sum + pair[side][axis], 0) / pairs.length;
  const [px, py, qx, qy] = [mean(0, 0), mean(0, 1), mean(1, 0), mean(1, 1)];
  let [xx, xy, yy] = [STIFFNESS, 0, STIFFNESS];
  let [ux, vx, uy, vy] = guess.map((value) => STIFFNESS * value);
  for (const [p, q] of pairs) {
    const [u, v, x, y] = [p[0] - px, p[1] - py, q[0] - qx, q[1] - qy];
    xx += x * x;
    xy += x * y;
    yy += y * y;
    ux += u * x;
    uy += u * y;
    vx += v * x;
    vy += v * y;
  }
  const spread = xx * yy - xy * xy;
  const [a, c] = [(ux * yy - uy * xy) / spread, (uy * xx - ux * xy) / spread];
  const [b, d] = [(vx * yy - vy * xy) / spread, (vy * xx - vx * xy) / spread];
  const plausible = a * a + b * b + c * c + d * d < (MOST_STRETCH + 1 / MOST_STRETCH) * (a * d - b * c);
  return plausible ? [a, b, c, d, px - a * qx - c * qy, py - b * qx - d * qy] : guess;
}
