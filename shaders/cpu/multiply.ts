import { BLOCK } from './block';
import { addProduct } from './products';

function storeBlock(address: usize, low: v128, high: v128): void {
  v128.store(address, low);
  v128.store(address, high, 16);
}

/** Twin of multiply.wgsl. Each row of `products` holds `blocks` whole blocks. */
export function multiply(
  points: usize,
  rows: usize,
  columns: usize,
  interleaved: usize,
  blocks: usize,
  products: usize,
): void {
  const rowBytes = columns * 4;
  const productBytes = blocks * BLOCK * 4;
  for (let block: usize = 0; block < blocks; block++) {
    for (let i0: usize = 0; i0 < rows; i0 += 4) {
      // Past the end the last point is computed again, which needs no second loop.
      const i1 = min(i0 + 1, rows - 1);
      const i2 = min(i0 + 2, rows - 1);
      const i3 = min(i0 + 3, rows - 1);
      const p0 = points + i0 * rowBytes;
      const p1 = points + i1 * rowBytes;
      const p2 = points + i2 * rowBytes;
      const p3 = points + i3 * rowBytes;
      const zero = f32x4.splat(0);
      let a0 = zero;
      let b0 = zero;
      let a1 = zero;
      let b1 = zero;
      let a2 = zero;
      let b2 = zero;
      let a3 = zero;
      let b3 = zero;
      for (let j: usize = 0, other = interleaved + block * BLOCK * rowBytes; j < rowBytes; j += 4, other += BLOCK * 4) {
        const low = v128.load(other);
        const high = v128.load(other, 16);
        let x = v128.load32_splat(p0 + j);
        a0 = addProduct(a0, x, low);
        b0 = addProduct(b0, x, high);
        x = v128.load32_splat(p1 + j);
        a1 = addProduct(a1, x, low);
        b1 = addProduct(b1, x, high);
        x = v128.load32_splat(p2 + j);
        a2 = addProduct(a2, x, low);
        b2 = addProduct(b2, x, high);
        x = v128.load32_splat(p3 + j);
        a3 = addProduct(a3, x, low);
        b3 = addProduct(b3, x, high);
      }
      const output = products + block * BLOCK * 4;
      storeBlock(output + i0 * productBytes, a0, b0);
      storeBlock(output + i1 * productBytes, a1, b1);
      storeBlock(output + i2 * productBytes, a2, b2);
      storeBlock(output + i3 * productBytes, a3, b3);
    }
  }
}
