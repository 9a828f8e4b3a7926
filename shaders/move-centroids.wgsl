// An invocation moves one column (x) of one centroid (y) by its members' mean offset, from what sum-members.wgsl left.
// Twin: `moveCentroids` in src/compute/cpu/pool.ts.

@group(0) @binding(0) var<storage, read_write> centroids: Chunk;
@group(0) @binding(1) var<storage, read> sums: array<f32>;
@group(0) @binding(2) var<storage, read> counts: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let columns = centroids.columns;
  if (id.x >= columns) {
    return;
  }
  let segments = arrayLength(&counts) / centroids.rows;
  var sum = 0.0;
  var count = 0u;
  for (var slot = id.y * segments; slot < (id.y + 1) * segments; slot++) {
    sum += sums[slot * columns + id.x];
    count += counts[slot];
  }
  if (count > 0) {
    centroids.values[id.y * columns + id.x] += sum / f32(count);
  }
}
