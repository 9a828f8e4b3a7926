// RANSAC for rotation, scale and shift, with the weak-geometry check of Joly et al. (2016). Points are complex numbers.
// A trial pairs correspondence i with i + offset, so four trials are neighbours in memory and need no random numbers.

const FIELDS: usize = 7;

function complexReal(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.sub(f32x4.mul(ax, bx), f32x4.mul(ay, by));
}

function complexImaginary(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.add(f32x4.mul(ax, by), f32x4.mul(ay, bx));
}

function dot(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by));
}

/** Whether a region's own rotation and scale, applied to the step dq, gives nearly the step dp. */
function agrees(dpx: v128, dpy: v128, dqx: v128, dqy: v128, ex: v128, ey: v128, scale2: v128, cosine2: v128): v128 {
  const ux = complexReal(ex, ey, dqx, dqy);
  const uy = complexImaginary(ex, ey, dqx, dqy);
  const pp = dot(dpx, dpy, dpx, dpy);
  const uu = dot(ux, uy, ux, uy);
  const pu = dot(dpx, dpy, ux, uy);
  const angle = f32x4.gt(f32x4.mul(pu, f32x4.abs(pu)), f32x4.mul(cosine2, f32x4.mul(pp, uu)));
  return v128.and(angle, v128.and(f32x4.lt(pp, f32x4.mul(scale2, uu)), f32x4.lt(uu, f32x4.mul(scale2, pp))));
}

/** Weighs the inliers of the hypothesis through correspondences i and j, and keeps it in `best` if it leads. */
function scoreHypothesis(
  table: usize,
  stride: usize,
  count: usize,
  i: usize,
  j: usize,
  tolerance2: f32,
  best: usize,
): void {
  const px = v128.load32_splat(i);
  const py = v128.load32_splat(i + stride);
  const qx = v128.load32_splat(i + 2 * stride);
  const qy = v128.load32_splat(i + 3 * stride);
  const dpx = f32x4.sub(v128.load32_splat(j), px);
  const dpy = f32x4.sub(v128.load32_splat(j + stride), py);
  const dqx = f32x4.sub(v128.load32_splat(j + 2 * stride), qx);
  const dqy = f32x4.sub(v128.load32_splat(j + 3 * stride), qy);
  const length = dot(dqx, dqy, dqx, dqy);
  const ax = f32x4.div(dot(dpx, dpy, dqx, dqy), length);
  const ay = f32x4.div(complexImaginary(dpx, dpy, dqx, f32x4.neg(dqy)), length);
  const bx = f32x4.sub(px, complexReal(ax, ay, qx, qy));
  const by = f32x4.sub(py, complexImaginary(ax, ay, qx, qy));

  const limit = f32x4.splat(tolerance2);
  let sums = f32x4.splat(0);
  for (let at = table; at < table + count * 4; at += 16) {
    const x = v128.load(at + 2 * stride);
    const y = v128.load(at + 3 * stride);
    const dx = f32x4.sub(f32x4.add(complexReal(ax, ay, x, y), bx), v128.load(at));
    const dy = f32x4.sub(f32x4.add(complexImaginary(ax, ay, x, y), by), v128.load(at + stride));
    sums = f32x4.add(sums, v128.and(f32x4.lt(dot(dx, dy, dx, dy), limit), v128.load(at + 6 * stride)));
  }
  sums = f32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  const weight = f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
  if (weight <= load<f32>(best, 16)) return;
  v128.store32_lane(best, ax, 0);
  v128.store32_lane(best, ay, 0, 4);
  v128.store32_lane(best, bx, 0, 8);
  v128.store32_lane(best, by, 0, 12);
  store<f32>(best, weight, 16);
}

/**
 * `table` is room for 7 x (2 count + 8) values. `best` gets the similarity, its weight, and the trials made and passed.
 */
export function consensus(
  source: usize,
  count: usize,
  table: usize,
  trials: usize,
  tolerance: f32,
  scaleGate: f32,
  angleCosine: f32,
  best: usize,
): void {
  // A row for each field, written twice so that i + offset needs no wrapping. Weights past the end are zero.
  const stride = (2 * count + 8) * 4;
  for (let field: usize = 0; field < FIELDS; field++) {
    const row = table + field * stride;
    for (let i: usize = 0; i < count; i++) store<f32>(row + i * 4, load<f32>(source + (i * FIELDS + field) * 4));
    if (field < FIELDS - 1) memory.copy(row + count * 4, row, count * 4);
    else v128.store(row + count * 4, f32x4.splat(0));
  }
  memory.fill(best, 0, 28);

  const scale2 = f32x4.splat(scaleGate * scaleGate);
  const cosine2 = f32x4.splat(angleCosine * angleCosine);
  const tolerance2 = tolerance * tolerance;
  const offsets = min(count / 2, (trials + count - 1) / count);
  let passed = 0;
  for (let step: usize = 1; step <= offsets; step++) {
    const offset = ((step * (count / 2)) / offsets) * 4;
    for (let first: usize = 0; first < count; first += 4) {
      const i = table + first * 4;
      const j = i + offset;
      const dpx = f32x4.sub(v128.load(j), v128.load(i));
      const dpy = f32x4.sub(v128.load(j + stride), v128.load(i + stride));
      const dqx = f32x4.sub(v128.load(j + 2 * stride), v128.load(i + 2 * stride));
      const dqy = f32x4.sub(v128.load(j + 3 * stride), v128.load(i + 3 * stride));
      // Two points closer than the tolerance say nothing about angle or scale.
      let valid = f32x4.gt(dot(dpx, dpy, dpx, dpy), f32x4.splat(tolerance2));
      valid = v128.and(
        valid,
        agrees(dpx, dpy, dqx, dqy, v128.load(i + 4 * stride), v128.load(i + 5 * stride), scale2, cosine2),
      );
      valid = v128.and(
        valid,
        agrees(dpx, dpy, dqx, dqy, v128.load(j + 4 * stride), v128.load(j + 5 * stride), scale2, cosine2),
      );
      // Lanes past the last correspondence are masked out.
      const inRange = (1 << (<i32>min(4, count - first))) - 1;
      for (let lanes = i32x4.bitmask(valid) & inRange; lanes; lanes &= lanes - 1) {
        scoreHypothesis(table, stride, count, i + ctz(lanes) * 4, j + ctz(lanes) * 4, tolerance2, best);
        passed++;
      }
    }
  }
  store<f32>(best, <f32>(offsets * count), 20);
  store<f32>(best, <f32>passed, 24);
}
