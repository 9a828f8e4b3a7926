import { addProduct } from './products';

// The inner loops keep 4 points by 8 other rows in eight SIMD registers, so those rows are interleaved in blocks of 8.
export const BLOCK: usize = 8;

/** Stores each block column by column. The last row is repeated to fill the last block. */
export function interleave(source: usize, rows: usize, columns: usize, interleaved: usize): void {
  for (let first: usize = 0; first < rows; first += BLOCK) {
    for (let j: usize = 0; j < columns; j++) {
      for (let lane: usize = 0; lane < BLOCK; lane++, interleaved += 4) {
        store<f32>(interleaved, load<f32>(source + (min(first + lane, rows - 1) * columns + j) * 4));
      }
    }
  }
}

export function addSquare(sum: v128, a: v128, b: v128): v128 {
  const difference = f32x4.sub(a, b);
  return addProduct(sum, difference, difference);
}

/** Four points by eight other rows. */
export const sums = memory.data(4 * 32, 16);

/** Writes to `sums` the squared distances from four points to an interleaved block. */
export function squares(p0: usize, p1: usize, p2: usize, p3: usize, rowBytes: usize, block: usize): void {
  const zero = f32x4.splat(0);
  let a0 = zero;
  let b0 = zero;
  let a1 = zero;
  let b1 = zero;
  let a2 = zero;
  let b2 = zero;
  let a3 = zero;
  let b3 = zero;
  for (let j: usize = 0; j < rowBytes; j += 4, block += BLOCK * 4) {
    const low = v128.load(block);
    const high = v128.load(block, 16);
    let x = v128.load32_splat(p0 + j);
    a0 = addSquare(a0, x, low);
    b0 = addSquare(b0, x, high);
    x = v128.load32_splat(p1 + j);
    a1 = addSquare(a1, x, low);
    b1 = addSquare(b1, x, high);
    x = v128.load32_splat(p2 + j);
    a2 = addSquare(a2, x, low);
    b2 = addSquare(b2, x, high);
    x = v128.load32_splat(p3 + j);
    a3 = addSquare(a3, x, low);
    b3 = addSquare(b3, x, high);
  }
  v128.store(sums, a0);
  v128.store(sums, b0, 16);
  v128.store(sums, a1, 32);
  v128.store(sums, b1, 48);
  v128.store(sums, a2, 64);
  v128.store(sums, b2, 80);
  v128.store(sums, a3, 96);
  v128.store(sums, b3, 112);
}
