// A workgroup finds one query's k nearest descriptors in the cells that it probes. Twin: cpu/neighbours.ts.

var<workgroup> query: array<u32, 256>;

@compute @workgroup_size(WIDTH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let words = points.words;
  for (var j = local; j < words; j += WIDTH) {
    query[j] = queries.values[place(group.x, j)];
  }
  let own = squared_length(group.x);
  start(local, probes.k);

  for (var probe = 0u; probe < probes.each; probe++) {
    let span = probes.spans[group.x * probes.each + probe];
    for (var first = span.x; first < span.y; first += WIDTH) {
      let row = min(first + local, span.y - 1);
      var sum = own;
      for (var j = 0u; j < words; j++) {
        sum += term(points.values[place(row, j)], query[j]);
      }
      offer(select(NONE, vec2u(row, u32(sum)), first + local < span.y), local, probes.k);
    }
  }
  finish(group.x, local, probes.k);
}
