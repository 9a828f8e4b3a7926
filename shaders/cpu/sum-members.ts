/** Twin of sum-members.wgsl. Adds each point, and then 1 for the count, to its label's row of `sums` (f64). */
export function sumMembers(points: usize, rows: usize, columns: usize, labels: usize, sums: usize): void {
  for (let i: usize = 0; i < rows; i++) {
    const point = points + i * columns * 4;
    const sum = sums + load<usize>(labels + i * 4) * (columns + 1) * 8;
    let j: usize = 0;
    for (; j + 2 <= columns; j += 2) {
      const pair = f64x2.promote_low_f32x4(v128.load64_zero(point + j * 4));
      v128.store(sum + j * 8, f64x2.add(v128.load(sum + j * 8), pair));
    }
    if (j < columns) store<f64>(sum + j * 8, load<f64>(sum + j * 8) + load<f32>(point + j * 4));
    store<f64>(sum + columns * 8, load<f64>(sum + columns * 8) + 1);
  }
}
