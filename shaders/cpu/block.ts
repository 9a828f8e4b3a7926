// The inner loops keep 4 points by 8 other rows in eight SIMD registers, so the other rows are packed in blocks of 8.
export const BLOCK: usize = 8;

/** Stores each block column by column. The last row is repeated to fill the last block. */
export function pack(source: usize, rows: usize, columns: usize, packed: usize): void {
  for (let first: usize = 0; first < rows; first += BLOCK) {
    for (let j: usize = 0; j < columns; j++) {
      for (let lane: usize = 0; lane < BLOCK; lane++, packed += 4) {
        store<f32>(packed, load<f32>(source + (min(first + lane, rows - 1) * columns + j) * 4));
      }
    }
  }
}

export function addSquare(sum: v128, a: v128, b: v128): v128 {
  const difference = f32x4.sub(a, b);
  return f32x4.add(sum, f32x4.mul(difference, difference));
}
