// A pixel's four channels fill one register.

function pixel(at: usize): v128 {
  return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(at)));
}

/** Averages blocks of `factor` by `factor` pixels, in place, which is much cheaper than interpolating them all. */
export function shrink(image: usize, width: i32, height: i32, factor: i32): void {
  for (let top = 0, out = image; top < height; top += factor) {
    const rows = min(factor, height - top);
    for (let left = 0; left < width; left += factor, out += 4) {
      const columns = min(factor, width - left);
      let sum = i32x4.splat(0);
      for (let row = 0, line = image + 4 * (top * width + left); row < rows; row++, line += 4 * width) {
        for (let at = line; at < line + 4 * columns; at += 4) sum = i32x4.add(sum, pixel(at));
      }
      const mean = f32x4.mul(f32x4.convert_i32x4_s(sum), f32x4.splat(1 / <f32>(rows * columns)));
      // Adding 2^23 rounds, and leaves the whole number in the lowest bits.
      const whole = f32x4.add(mean, f32x4.splat(8388608));
      v128.store32_lane(out, i8x16.shuffle(whole, whole, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0);
    }
  }
}

export function between(a: v128, b: v128, share: v128): v128 {
  return f32x4.add(a, f32x4.mul(share, f32x4.sub(b, a)));
}

function mix(a: v128, b: v128, share: v128): v128 {
  return between(f32x4.convert_i32x4_s(a), f32x4.convert_i32x4_s(b), share);
}

function tap(image: usize, width: i32, height: i32, x: i32, y: i32, fill: v128): v128 {
  const inside = <u32>x < <u32>width && <u32>y < <u32>height;
  return inside ? pixel(image + 4 * (y * width + x)) : fill;
}

/** Three planes, each pixel the mean of a grid of bilinear samples. `steps` is the first sample's place, then both steps. */
export function resample(
  image: usize,
  width: i32,
  height: i32,
  steps: usize,
  colour: usize,
  columns: i32,
  rows: i32,
  across: i32,
  down: i32,
  planes: usize,
): void {
  const fill = v128.load(colour);
  const share = f32x4.splat(1 / <f32>(across * down));
  const plane = 4 * columns * rows;
  const first = v128.load64_zero(steps);
  const step = v128.load64_zero(steps, 8);
  const line = v128.load64_zero(steps, 16);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, planes += 4) {
      let sum = f32x4.splat(0);
      for (let v = row * down; v < (row + 1) * down; v++) {
        const start = f32x4.add(first, f32x4.mul(f32x4.splat(<f32>v), line));
        for (let u = column * across; u < (column + 1) * across; u++) {
          const place = f32x4.add(start, f32x4.mul(f32x4.splat(<f32>u), step));
          const corner = f32x4.floor(place);
          const rest = f32x4.sub(place, corner);
          // Adding 1.5 x 2^23 leaves a whole number, of either sign, in the lowest bits.
          const whole = i32x4.sub(f32x4.add(corner, f32x4.splat(12582912)), f32x4.splat(12582912));
          const x = i32x4.extract_lane(whole, 0);
          const y = i32x4.extract_lane(whole, 1);
          let a: v128, b: v128, c: v128, d: v128;
          if (<u32>x < <u32>(width - 1) && <u32>y < <u32>(height - 1)) {
            const at = image + 4 * (y * width + x);
            a = pixel(at);
            b = pixel(at + 4);
            c = pixel(at + 4 * width);
            d = pixel(at + 4 * width + 4);
          } else {
            a = tap(image, width, height, x, y, fill);
            b = tap(image, width, height, x + 1, y, fill);
            c = tap(image, width, height, x, y + 1, fill);
            d = tap(image, width, height, x + 1, y + 1, fill);
          }
          const right = i32x4.shuffle(rest, rest, 0, 0, 0, 0);
          sum = f32x4.add(sum, between(mix(a, b, right), mix(c, d, right), i32x4.shuffle(rest, rest, 1, 1, 1, 1)));
        }
      }
      sum = f32x4.mul(sum, share);
      v128.store32_lane(planes, sum, 0);
      v128.store32_lane(planes + plane, sum, 1);
      v128.store32_lane(planes + 2 * plane, sum, 2);
    }
  }
}
