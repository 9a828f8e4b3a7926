// The inner loops of finding and describing local features. Planes have 16 spare values at their end.
import { between } from './resample';

/** The determinant of the Hessian, times `gain`. Along the border it means nothing. */
export function hessian(plane: usize, width: usize, height: usize, gain: f32, output: usize): void {
  const line = width * 4;
  for (let at = plane + line + 4; at < plane + (height - 1) * line - 4; at += 16) {
    const twice = f32x4.add(v128.load(at), v128.load(at));
    const xx = f32x4.add(f32x4.sub(v128.load(at - 4), twice), v128.load(at + 4));
    const yy = f32x4.add(f32x4.sub(v128.load(at - line), twice), v128.load(at + line));
    const xy = f32x4.mul(
      f32x4.splat(0.25),
      f32x4.sub(
        f32x4.sub(v128.load(at + line + 4), v128.load(at + line - 4)),
        f32x4.sub(v128.load(at - line + 4), v128.load(at - line - 4)),
      ),
    );
    v128.store(output + at - plane, f32x4.mul(f32x4.splat(gain), f32x4.sub(f32x4.mul(xx, yy), f32x4.mul(xy, xy))));
  }
}

function maxOfSides(at: usize): v128 {
  return f32x4.pmax(v128.load(at - 4), v128.load(at + 4));
}

function maxOfThree(at: usize): v128 {
  return f32x4.pmax(maxOfSides(at), v128.load(at));
}

function maxOfNine(at: usize, line: usize): v128 {
  return f32x4.pmax(maxOfThree(at), f32x4.pmax(maxOfThree(at - line), maxOfThree(at + line)));
}

/**
 * Lists the local maxima above `least`, over this plane and the two adjacent scales, and returns their number.
 * Of two equal neighbours only the first counts.
 */
export function maxima(
  plane: usize,
  finer: usize,
  coarser: usize,
  width: usize,
  height: usize,
  border: usize,
  least: f32,
  found: usize,
): usize {
  const line = width * 4;
  let count: usize = 0;
  for (let y = border; y < height - border; y++) {
    const end = (y + 1) * width - border;
    for (let place = y * width + border; place < end; place += 4) {
      const at = plane + place * 4;
      const value = v128.load(at);
      const before = f32x4.pmax(f32x4.splat(least), f32x4.pmax(v128.load(at - 4), v128.load(at - line)));
      let lanes = i32x4.bitmask(v128.and(f32x4.gt(value, before), f32x4.ge(value, maxOfNine(at, line))));
      if (!lanes) continue;
      lanes &= i32x4.bitmask(
        f32x4.ge(value, f32x4.pmax(maxOfNine(finer + place * 4, line), maxOfNine(coarser + place * 4, line))),
      );
      for (; lanes && place + <usize>ctz(lanes) < end; lanes &= lanes - 1) {
        store<usize>(found + count * 4, place + <usize>ctz(lanes));
        count++;
      }
    }
  }
  return count;
}

/** A square of bilinear samples from (x, y), stepping by (a, c) across and (b, d) down. The plane's edge is repeated. */
export function samplePatch(
  plane: usize,
  width: i32,
  height: i32,
  x: f32,
  y: f32,
  a: f32,
  b: f32,
  c: f32,
  d: f32,
  side: i32,
  patch: usize,
): void {
  const zero = f32x4.splat(0);
  const lastX = f32x4.splat(<f32>width - 1.001);
  const lastY = f32x4.splat(<f32>height - 1.001);
  for (let row = 0; row < side; row++, x += b, y += d, patch += side * 4) {
    for (let column = 0; column < side; column += 4) {
      const steps = f32x4.add(f32x4.splat(<f32>column), f32x4(0, 1, 2, 3));
      const u = f32x4.pmin(lastX, f32x4.pmax(zero, f32x4.add(f32x4.splat(x), f32x4.mul(steps, f32x4.splat(a)))));
      const v = f32x4.pmin(lastY, f32x4.pmax(zero, f32x4.add(f32x4.splat(y), f32x4.mul(steps, f32x4.splat(c)))));
      const left = f32x4.floor(u);
      const top = f32x4.floor(v);
      const places = i32x4.shl(i32x4.trunc_sat_f32x4_s(f32x4.add(left, f32x4.mul(top, f32x4.splat(<f32>width)))), 2);
      const right = f32x4.sub(u, left);
      v128.store(
        patch + 4 * column,
        between(pairs(plane, places, right), pairs(plane + 4 * width, places, right), f32x4.sub(v, top)),
      );
    }
  }
}

/** For four places, the value a share of the way to the next one. */
function pairs(plane: usize, places: v128, share: v128): v128 {
  const first = v128.load64_lane(
    plane + i32x4.extract_lane(places, 1),
    v128.load64_zero(plane + i32x4.extract_lane(places, 0)),
    1,
  );
  const second = v128.load64_lane(
    plane + i32x4.extract_lane(places, 3),
    v128.load64_zero(plane + i32x4.extract_lane(places, 2)),
    1,
  );
  return between(i32x4.shuffle(first, second, 0, 2, 4, 6), i32x4.shuffle(first, second, 1, 3, 5, 7), share);
}

/**
 * Each inner sample's gradient: its length times the window, and its direction in eighths of a turn, from 0 to 8 and
 * within a quarter of a degree.
 */
export function gradients(patch: usize, side: usize, window: usize, lengths: usize, directions: usize): void {
  const zero = f32x4.splat(0);
  for (let at = (side + 1) * 4; at < side * (side - 1) * 4; at += 16) {
    const dx = f32x4.sub(v128.load(patch + at + 4), v128.load(patch + at - 4));
    const dy = f32x4.sub(v128.load(patch + at + side * 4), v128.load(patch + at - side * 4));
    const across = f32x4.abs(dx);
    const up = f32x4.abs(dy);
    const tangent = f32x4.div(f32x4.pmin(across, up), f32x4.add(f32x4.pmax(across, up), f32x4.splat(1e-20)));
    let turn = f32x4.mul(tangent, f32x4.sub(f32x4.splat(1.3476), f32x4.mul(f32x4.splat(0.3476), tangent)));
    turn = v128.bitselect(f32x4.sub(f32x4.splat(2), turn), turn, f32x4.gt(up, across));
    turn = v128.bitselect(f32x4.sub(f32x4.splat(4), turn), turn, f32x4.lt(dx, zero));
    v128.store(directions + at, v128.bitselect(f32x4.sub(f32x4.splat(8), turn), turn, f32x4.lt(dy, zero)));
    v128.store(
      lengths + at,
      f32x4.mul(v128.load(window + at), f32x4.sqrt(f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dy, dy)))),
    );
  }
}

function add(at: usize, votes: v128, share: v128): void {
  v128.store(at, f32x4.add(v128.load(at), f32x4.mul(votes, share)));
}

/** How much of a vote goes to each of four directions. */
function shares(direction: v128, bins: v128): v128 {
  const apart = f32x4.abs(f32x4.sub(direction, bins));
  return f32x4.pmax(f32x4.splat(0), f32x4.sub(f32x4.splat(1), f32x4.pmin(apart, f32x4.sub(f32x4.splat(8), apart))));
}

const cells = memory.data(6 * 32, 16);

/** Shares the gradients of a patch of five cells and a border among 6 by 6 cells of 8 directions. */
export function vote(lengths: usize, directions: usize, cell: usize, votes: usize): void {
  const side = cell * 5 + 1,
    step: f32 = 1 / <f32>cell;
  memory.fill(votes, 0, 36 * 32);
  for (let y: usize = 1; y < side - 1; y++) {
    let low = f32x4.splat(0);
    let high = low;
    for (let column: usize = 0; column < 5; column++) {
      let nextLow = f32x4.splat(0);
      let nextHigh = nextLow;
      for (let x = <usize>(column == 0), at = (y * side + column * cell + x) * 4; x < cell; x++, at += 4) {
        const direction = v128.load32_splat(directions + at);
        const length = v128.load32_splat(lengths + at);
        const right = f32x4.mul(length, f32x4.splat(<f32>x * step));
        const left = f32x4.sub(length, right);
        const first = shares(direction, f32x4(0, 1, 2, 3));
        const second = shares(direction, f32x4(4, 5, 6, 7));
        low = f32x4.add(low, f32x4.mul(first, left));
        high = f32x4.add(high, f32x4.mul(second, left));
        nextLow = f32x4.add(nextLow, f32x4.mul(first, right));
        nextHigh = f32x4.add(nextHigh, f32x4.mul(second, right));
      }
      v128.store(cells + column * 32, low);
      v128.store(cells + column * 32, high, 16);
      low = nextLow;
      high = nextHigh;
    }
    const lower = <f32>(y % cell) * step;
    const row = votes + (y / cell) * 6 * 32;
    for (let at: usize = 32; at < 5 * 32; at += 16) {
      add(row + at, v128.load(cells + at), f32x4.splat(1 - lower));
      add(row + at + 6 * 32, v128.load(cells + at), f32x4.splat(lower));
    }
  }
}
