// A network's maps for eight views at once, stored by row, column, channel and view. One cell is a channel's eight
// values at one position, and fills two vectors.
export const CELL: usize = 32;

export function addMaps(a: usize, b: usize, bytes: usize, sums: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(sums + at, f32x4.add(v128.load(a + at), v128.load(b + at)));
  }
}

export function rectify(map: usize, bytes: usize, rectified: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(rectified + at, f32x4.pmax(v128.load(map + at), f32x4.splat(0)));
  }
}

/** The largest in each window of 3 by 3, at every second position. */
export function maxPool(map: usize, size: i32, channels: usize, pooled: usize): void {
  const bytes = channels * CELL;
  for (let y = 0; y < size; y += 2) {
    for (let x = 0; x < size; x += 2, pooled += bytes) {
      memory.copy(pooled, map + (y * size + x) * bytes, bytes);
      for (let row = max(0, y - 1); row < min(size, y + 2); row++) {
        for (let column = max(0, x - 1); column < min(size, x + 2); column++) {
          const source = map + (row * size + column) * bytes;
          for (let at: usize = 0; at < bytes; at += 16) {
            v128.store(pooled + at, f32x4.pmax(v128.load(pooled + at), v128.load(source + at)));
          }
        }
      }
    }
  }
}

export function averagePool(map: usize, size: i32, channels: usize, means: usize): void {
  const bytes = channels * CELL;
  const end = map + size * size * bytes;
  for (let at: usize = 0; at < bytes; at += 16) {
    let sum = f32x4.splat(0);
    for (let source = map + at; source < end; source += bytes) sum = f32x4.add(sum, v128.load(source));
    v128.store(means + at, f32x4.div(sum, f32x4.splat(<f32>(size * size))));
  }
}
