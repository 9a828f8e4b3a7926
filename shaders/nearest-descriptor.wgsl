// An invocation finds one query's nearest descriptor, four rows at a time. With k = 1 there is nothing to sort.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let query = id.x;
  if (query >= arrayLength(&found)) {
    return;
  }
  let own = squared_length(query);
  var best = NONE;
  for (var probe = 0u; probe < probes.each; probe++) {
    let span = probes.spans[query * probes.each + probe];
    for (var first = span.x; first < span.y; first += 4) {
      let rows = min(first + vec4u(0, 1, 2, 3), vec4u(span.y - 1));
      var sums = vec4i(own);
      for (var j = 0u; j < points.words; j++) {
        let word = queries.values[place(query, j)];
        sums += vec4i(
          term(points.values[place(rows.x, j)], word),
          term(points.values[place(rows.y, j)], word),
          term(points.values[place(rows.z, j)], word),
          term(points.values[place(rows.w, j)], word),
        );
      }
      for (var i = 0u; i < 4; i++) {
        let pair = vec2u(rows[i], u32(sums[i]));
        best = select(best, pair, nearer(pair, best));
      }
    }
  }
  found[query] = best;
}
