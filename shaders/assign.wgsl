// A workgroup finds, for 64 points, the nearest of one chunk of centroids, and keeps it if it beats the earlier chunks.
// Distances go straight into a running minimum and are never written out. Twin: cpu/nearest.ts.

@group(0) @binding(2) var<storage, read_write> labels: array<u32>;
@group(0) @binding(3) var<storage, read_write> distances: array<f32>;

struct Nearest {
  distance: f32,
  label: u32,
}

// One row a point; each invocation across has its own entry.
var<workgroup> finalists: array<array<Nearest, ACROSS>, TILE>;

// Differences, unlike |x|² - 2x·c + |c|², lose nothing far from the origin and cannot sum to less than zero.
fn term(x: f32, centroids: vec4f) -> vec4f {
  let difference = x - centroids;
  return difference * difference;
}

fn nearer(a: Nearest, b: Nearest) -> Nearest {
  let second = b.distance < a.distance || (b.distance == a.distance && b.label < a.label);
  return Nearest(select(a.distance, b.distance, second), select(a.label, b.label, second));
}

@compute @workgroup_size(ACROSS, DOWN)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
  var best: array<Nearest, 8>;
  for (var i = 0u; i < 8; i++) {
    best[i] = Nearest(0x1.fffffep127, others.first);
  }
  for (var first = 0u; first < others.rows; first += TILE) {
    let squares = compare(group.x * TILE, first, local.xy);
    let centroids = others.first + min(first + local.x * 4 + vec4u(0, 1, 2, 3), vec4u(others.rows - 1));
    for (var i = 0u; i < 8; i++) {
      let low = nearer(Nearest(squares[i].x, centroids.x), Nearest(squares[i].y, centroids.y));
      let high = nearer(Nearest(squares[i].z, centroids.z), Nearest(squares[i].w, centroids.w));
      best[i] = nearer(best[i], nearer(low, high));
    }
  }

  for (var i = 0u; i < 8; i++) {
    finalists[local.y * 8 + i][local.x] = best[i];
  }
  workgroupBarrier();

  let slot = local.y * ACROSS + local.x;
  let point = group.x * TILE + slot;
  if (slot >= TILE || point >= points.rows) {
    return;
  }
  var winner = finalists[slot][0];
  for (var x = 1u; x < ACROSS; x++) {
    winner = nearer(winner, finalists[slot][x]);
  }
  if (others.first > 0) {
    winner = nearer(winner, Nearest(distances[point], labels[point]));
  }
  labels[point] = winner.label;
  distances[point] = winner.distance;
}
