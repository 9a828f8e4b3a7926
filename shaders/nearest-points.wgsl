// A workgroup finds one query's k nearest points in a chunk, leaving out the groups that it excludes, with each distance
// raised to both their floors. Twin: cpu/nearest-points.ts.

struct Trait {
  least: f32,
  group: i32,
}

struct Rule {
  least: f32,
  start: u32,
  end: u32,
}

struct Rules {
  k: u32,
  queries: array<Rule>,
}

@group(0) @binding(0) var<storage, read> points: Chunk;
@group(0) @binding(1) var<storage, read> queries: Chunk;
@group(0) @binding(2) var<storage, read> traits: array<Trait>;
@group(0) @binding(3) var<storage, read> rules: Rules;
@group(0) @binding(4) var<storage, read> excluded: array<i32>;
// (row, the bits of the distance), which order as the distances do.
@group(0) @binding(5) var<storage, read_write> found: array<vec2u>;

@compute @workgroup_size(WIDTH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let columns = points.columns;
  let rule = rules.queries[queries.first + group.x];
  start(local);

  for (var first = 0u; first < points.rows; first += WIDTH) {
    let row = min(first + local, points.rows - 1);
    let own = traits[row];
    var allowed = first + local < points.rows;
    for (var at = rule.start; at < rule.end; at++) {
      allowed &= excluded[at] != own.group;
    }
    var sum = 0.0;
    for (var j = 0u; j < columns && allowed; j++) {
      let difference = points.values[row * columns + j] - queries.values[group.x * columns + j];
      sum += difference * difference;
    }
    offer(select(NONE, vec2u(row, bitcast<u32>(max(sum, max(own.least, rule.least)))), allowed), local, rules.k);
  }
  finish(group.x, local, rules.k);
}
