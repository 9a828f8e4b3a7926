// A workgroup compares 64 points with 64 other rows, 16 columns at a time through workgroup memory, and each invocation
// keeps 8 points by 4 other rows in registers. The kernel compiled with this file says what to sum, in `term`.

@group(0) @binding(0) var<storage, read> points: Chunk;
@group(0) @binding(1) var<storage, read> others: Chunk;

const TILE = 64u;
const DEPTH = 16u;
const ACROSS = 16u;
const DOWN = 8u;

// Each vector is one column of four rows. Quad q of column j lies at `q ^ j`, so that the invocations that store
// one quad of every column use different banks of memory.
var<workgroup> point_tile: array<array<vec4f, TILE / 4>, DEPTH>;
var<workgroup> other_tile: array<array<vec4f, TILE / 4>, DEPTH>;

fn terms(x: vec4f, other: vec4f) -> mat4x4f {
  return mat4x4f(term(x.x, other), term(x.y, other), term(x.z, other), term(x.w, other));
}

// Element i is for point `first_point + local.y * 8 + i` and the four rows from `first_other + local.x * 4`.
// The last row stands in for any row past the end.
fn compare(first_point: u32, first_other: u32, local: vec2u) -> array<vec4f, 8> {
  let columns = points.columns;
  var top = mat4x4f();
  var bottom = mat4x4f();
  for (var start = 0u; start < columns; start += DEPTH) {
    let column = min(start + local.x, columns - 1);
    for (var quad = local.y; quad < TILE / 4; quad += DOWN) {
      let rows = quad * 4 + vec4u(0, 1, 2, 3);
      let p = min(first_point + rows, vec4u(points.rows - 1)) * columns + column;
      let o = min(first_other + rows, vec4u(others.rows - 1)) * columns + column;
      point_tile[local.x][quad ^ local.x] = vec4f(points.values[p.x], points.values[p.y], points.values[p.z], points.values[p.w]);
      other_tile[local.x][quad ^ local.x] = vec4f(others.values[o.x], others.values[o.y], others.values[o.z], others.values[o.w]);
    }
    workgroupBarrier();
    for (var j = 0u; j < min(DEPTH, columns - start); j++) {
      let other = other_tile[j][local.x ^ j];
      top += terms(point_tile[j][(local.y * 2) ^ j], other);
      bottom += terms(point_tile[j][(local.y * 2 + 1) ^ j], other);
    }
    workgroupBarrier();
  }
  return array(top[0], top[1], top[2], top[3], bottom[0], bottom[1], bottom[2], bottom[3]);
}
