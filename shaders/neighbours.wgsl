// A workgroup finds one query's k nearest descriptors in the cells that it probes. Twin: cpu/neighbours.ts.

// Each word holds four signed bytes.
struct Rows {
  words: u32,
  values: array<u32>,
}

struct Probes {
  k: u32,
  each: u32,
  // The first row and the end of each probed cell.
  spans: array<vec2u>,
}

@group(0) @binding(0) var<storage, read> points: Rows;
@group(0) @binding(1) var<storage, read> queries: Rows;
@group(0) @binding(2) var<storage, read> probes: Probes;
// (row, squared distance)
@group(0) @binding(3) var<storage, read_write> found: array<vec2u>;

var<workgroup> query: array<vec4i, 256>;

fn widen(word: u32) -> vec4i {
  return (vec4i(bitcast<i32>(word)) << vec4u(24, 16, 8, 0)) >> vec4u(24);
}

@compute @workgroup_size(WIDTH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let words = points.words;
  for (var j = local; j < words; j += WIDTH) {
    query[j] = widen(queries.values[group.x * words + j]);
  }
  start(local);

  for (var probe = 0u; probe < probes.each; probe++) {
    let span = probes.spans[group.x * probes.each + probe];
    for (var first = span.x; first < span.y; first += WIDTH) {
      let row = min(first + local, span.y - 1);
      var sum = 0;
      for (var j = 0u; j < words; j++) {
        let difference = widen(points.values[row * words + j]) - query[j];
        sum += dot(difference, difference);
      }
      offer(select(NONE, vec2u(row, u32(sum)), first + local < span.y), local, probes.k);
    }
  }
  finish(group.x, local, probes.k);
}
