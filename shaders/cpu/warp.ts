// Dynamic time warping of one trailing edge against eight at a time, in a band around the diagonal.
const POINTS: usize = 256;
const REACH: usize = 16;
/** A point of eight edges: three scales of eight 16-bit values. */
const POINT_BYTES: usize = 48;
const BAND_BYTES: usize = (2 * REACH + 1) * 16;

/** The best total so far for each shift, with one more that no path can come from. */
const totals = memory.data(<i32>BAND_BYTES + 16, 16);

/** Each block of `table` has REACH blank points before and after its own. Writes eight 16-bit scores a block. */
export function alignEdges(edge: usize, table: usize, blocks: usize, slip: i32, scores: usize): void {
  const cost = i16x8.splat(<i16>slip);
  const never = i16x8.splat(i16.MIN_VALUE);
  for (let block: usize = 0; block < blocks; block++, table += (POINTS + 2 * REACH) * POINT_BYTES) {
    memory.fill(totals, 0, BAND_BYTES);
    v128.store(totals + BAND_BYTES, never);
    for (let point: usize = 0; point < POINTS; point++) {
      const a = i16x8.splat(load<i8>(edge + point));
      const b = i16x8.splat(load<i8>(edge + point, POINTS));
      const c = i16x8.splat(load<i8>(edge + point, 2 * POINTS));
      let before = never;
      let here = v128.load(totals);
      for (
        let at = totals, other = table + point * POINT_BYTES;
        at < totals + BAND_BYTES;
        at += 16, other += POINT_BYTES
      ) {
        const after = v128.load(at, 16);
        const gain = i16x8.add(
          i16x8.add(i16x8.mul(a, v128.load(other)), i16x8.mul(b, v128.load(other, 16))),
          i16x8.mul(c, v128.load(other, 32)),
        );
        v128.store(at, i16x8.add_sat_s(gain, i16x8.max_s(here, i16x8.sub_sat_s(i16x8.max_s(before, after), cost))));
        before = here;
        here = after;
      }
    }
    let best = never;
    for (let at = totals; at < totals + BAND_BYTES; at += 16) best = i16x8.max_s(best, v128.load(at));
    v128.store(scores + block * 16, best);
  }
}
