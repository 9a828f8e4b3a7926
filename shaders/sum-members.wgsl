// Workgroup (x, y, z) sums 64 columns (x) of the members of one centroid (y) in one segment of the points (z).
// It marks the members among 2,048 labels at a time, and each invocation then adds up its own column in a fixed order:
// no atomics, and the same bits on every run. Twin: cpu/sum-members.ts.

@group(0) @binding(0) var<storage, read> points: Chunk;
@group(0) @binding(1) var<storage, read> centroids: Chunk;
@group(0) @binding(2) var<storage, read> labels: array<u32>;
// Both are by centroid and then segment, and add up over the chunks of points.
@group(0) @binding(3) var<storage, read_write> sums: array<f32>;
@group(0) @binding(4) var<storage, read_write> counts: array<u32>;

const WIDTH = 64u;
const ROUND = WIDTH * 32;

var<workgroup> members: array<u32, WIDTH>;

@compute @workgroup_size(WIDTH)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  let rows = points.rows;
  let columns = points.columns;
  let column = group.x * WIDTH + local;
  let label = centroids.first + group.y;
  // Offsets from the centroid stay small, so f32 sums them well wherever the data lie.
  let origin = centroids.values[group.y * columns + min(column, columns - 1)];
  var sum = 0.0;
  var count = 0u;

  for (var start = group.z * ROUND; start < rows; start += groups.z * ROUND) {
    var marks = 0u;
    for (var bit = 0u; bit < 32 && start + bit * WIDTH + local < rows; bit++) {
      marks |= u32(labels[start + bit * WIDTH + local] == label) << bit;
    }
    members[local] = marks;
    workgroupBarrier();
    for (var word = 0u; word < WIDTH && column < columns; word++) {
      for (var left = members[word]; left != 0; left &= left - 1) {
        sum += points.values[(start + firstTrailingBit(left) * WIDTH + word) * columns + column] - origin;
        count++;
      }
    }
    workgroupBarrier();
  }

  let slot = group.y * groups.z + group.z;
  if (column < columns) {
    sums[slot * columns + column] += sum;
  }
  if (column == 0) {
    counts[slot] += count;
  }
}
