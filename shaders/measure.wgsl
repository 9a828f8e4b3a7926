// An invocation assigns one point to the only centroid, for which a tile would do 64 times the work.
// Twin: `measure` in cpu/nearest.ts.

@group(0) @binding(0) var<storage, read> points: Chunk;
@group(0) @binding(1) var<storage, read> centroid: Chunk;
@group(0) @binding(2) var<storage, read_write> labels: array<u32>;
@group(0) @binding(3) var<storage, read_write> distances: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= points.rows) {
    return;
  }
  let columns = points.columns;
  var sum = 0.0;
  for (var j = 0u; j < columns; j++) {
    let difference = points.values[id.x * columns + j] - centroid.values[j];
    sum += difference * difference;
  }
  labels[id.x] = 0;
  distances[id.x] = sum;
}
