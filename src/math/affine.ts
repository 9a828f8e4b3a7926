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

/** Pulls the fit toward the guess. It decides the fit for a few points along a line, and hardly matters for more. */
const RIDGE = 2000;
/** No two views of one animal differ by more stretch than this. */
const MOST_STRETCH = 2.5;

/** The least-squares map from each pair's second point to its first, drawn toward `guess`. It never mirrors. */
export function fitAffine(pairs: readonly (readonly [Point, Point])[], guess: Affine): Affine {
  const mean = (side: 0 | 1, axis: 0 | 1) => pairs.reduce((sum, pair) => sum + pair[side][axis], 0) / pairs.length;
  const px = mean(0, 0);
  const py = mean(0, 1);
  const qx = mean(1, 0);
  const qy = mean(1, 1);
  // The normal equations for (u, v) from (x, y), both taken about their means. The ridge terms are the starting values.
  let xx = RIDGE;
  let xy = 0;
  let yy = RIDGE;
  let [ux, vx, uy, vy] = guess.map((value) => RIDGE * value);
  for (const [p, q] of pairs) {
    const u = p[0] - px;
    const v = p[1] - py;
    const x = q[0] - qx;
    const y = q[1] - qy;
    xx += x * x;
    xy += x * y;
    yy += y * y;
    ux += u * x;
    uy += u * y;
    vx += v * x;
    vy += v * y;
  }
  const determinant = xx * yy - xy * xy;
  const a = (ux * yy - uy * xy) / determinant;
  const c = (uy * xx - ux * xy) / determinant;
  const b = (vx * yy - vy * xy) / determinant;
  const d = (vy * xx - vx * xy) / determinant;
  // For singular values s and t this tests s / t + t / s. A mirror image has a negative determinant, and fails too.
  const plausible = a * a + b * b + c * c + d * d < (MOST_STRETCH + 1 / MOST_STRETCH) * (a * d - b * c);
  return plausible ? [a, b, c, d, px - a * qx - c * qy, py - b * qx - d * qy] : guess;
}
