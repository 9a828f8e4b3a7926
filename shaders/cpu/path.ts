/** Carries each total along the column, one way, wherever it beats the next after paying `climb`. */
function carry(first: usize, end: usize, step: isize, climb: f32): void {
  const cost = f32x4.splat(climb);
  let best = v128.load32_zero(first);
  for (let at = first + step; at != end; at += step) {
    best = f32x4.pmax(v128.load32_zero(at), f32x4.sub(best, cost));
    v128.store32_lane(at, best, 0);
  }
}

/** A row for each column, with the most gain less `climb` for each row moved. `totals` is room for a plane and a column. */
export function bestPath(gains: usize, width: i32, height: i32, climb: f32, totals: usize, path: usize): void {
  const bytes = <usize>height * 4;
  const reach = totals + width * bytes;
  for (let x = 0, column = totals; x < width; x++, column += bytes) {
    for (let y = 0; y < height; y++) {
      const total = load<f32>(reach + y * 4) + load<f32>(gains + (y * width + x) * 4);
      store<f32>(column + y * 4, total);
      store<f32>(reach + y * 4, total);
    }
    carry(reach, reach + bytes, 4, climb);
    carry(reach + bytes - 4, reach - 4, -4, climb);
  }
  // Trace the path back from the last column, whose row is free to choose.
  let next = 0;
  let cost: f32 = 0;
  for (let x = width - 1; x >= 0; x--) {
    let most = -f32.MAX_VALUE;
    let row = 0;
    for (let y = 0; y < height; y++) {
      const total = load<f32>(totals + (x * height + y) * 4) - cost * <f32>abs(y - next);
      if (total <= most) continue;
      most = total;
      row = y;
    }
    store<i32>(path + x * 4, row);
    next = row;
    cost = climb;
  }
}
