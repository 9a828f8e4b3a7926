/** Sums `taps` weighted lines, whose addresses are listed, 16 values at a time. It may write 15 values past `width`. */
function weigh(lines: usize, weights: usize, taps: usize, width: usize, output: usize): void {
  for (let x: usize = 0; x < width * 4; x += 64) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let tap: usize = 0; tap < taps * 4; tap += 4) {
      const line = load<usize>(lines + tap) + x;
      const weight = v128.load32_splat(weights + tap);
      a = f32x4.add(a, f32x4.mul(weight, v128.load(line)));
      b = f32x4.add(b, f32x4.mul(weight, v128.load(line, 16)));
      c = f32x4.add(c, f32x4.mul(weight, v128.load(line, 32)));
      d = f32x4.add(d, f32x4.mul(weight, v128.load(line, 48)));
    }
    v128.store(output + x, a);
    v128.store(output + x, b, 16);
    v128.store(output + x, c, 32);
    v128.store(output + x, d, 48);
  }
}

/** A separable filter, down and then across, with the edges repeated. Both planes need 16 spare values at their end. */
export function blur(source: usize, width: usize, height: i32, weights: usize, radius: i32, output: usize): void {
  const taps = <usize>(2 * radius + 1);
  const padded = heap.alloc((width + taps + 32) * 4);
  const down = heap.alloc(taps * 4);
  const across = heap.alloc(taps * 4);
  const line = padded + radius * 4;
  for (let tap: usize = 0; tap < taps; tap++) store<usize>(across + tap * 4, padded + tap * 4);

  for (let y = 0; y < height; y++) {
    for (let tap = 0; tap < <i32>taps; tap++) {
      store<usize>(down + tap * 4, source + max(0, min(height - 1, y + tap - radius)) * width * 4);
    }
    weigh(down, weights, taps, width, line);
    for (let i = 0; i < radius; i++) {
      store<f32>(padded + i * 4, load<f32>(line));
      store<f32>(line + (width + i) * 4, load<f32>(line + (width - 1) * 4));
    }
    weigh(across, weights, taps, width, output + y * width * 4);
  }
  heap.free(across);
  heap.free(down);
  heap.free(padded);
}
