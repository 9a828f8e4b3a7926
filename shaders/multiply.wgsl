// A workgroup writes the dot products of 64 points with 64 other rows. Twin: cpu/multiply.ts.

@group(0) @binding(2) var<storage, read_write> products: array<f32>;

fn term(x: f32, other: vec4f) -> vec4f {
  return x * other;
}

@compute @workgroup_size(ACROSS, DOWN)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let sums = compare(group.x * TILE, group.y * TILE, local.xy);
  for (var i = 0u; i < 8; i++) {
    for (var lane = 0u; lane < 4; lane++) {
      let point = group.x * TILE + local.y * 8 + i;
      let other = group.y * TILE + local.x * 4 + lane;
      if (point < points.rows && other < others.rows) {
        products[point * others.rows + other] = sums[i][lane];
      }
    }
  }
}
