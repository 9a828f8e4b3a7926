// A workgroup finds one query's k nearest rows in the cells that it probes. Rows that beat the k-th so far collect in
// workgroup memory, which is sorted and cut back to k whenever it could overflow. Twin: cpu/neighbours.ts.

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

const WIDTH = 128u;
const ROOM = 1024u;
const NONE = vec2u(0xffffffffu);

var<workgroup> query: array<vec4i, 256>;
var<workgroup> best: array<vec2u, ROOM>;
var<workgroup> filled: atomic<u32>;
var<workgroup> filled_copy: u32;

fn unpack(word: u32) -> vec4i {
  return (vec4i(bitcast<i32>(word)) << vec4u(24, 16, 8, 0)) >> vec4u(24);
}

fn nearer(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}

// A bitonic sort, after which only the first k are kept.
fn keep_best(local: u32) {
  for (var run = 2u; run <= ROOM; run *= 2) {
    for (var gap = run / 2; gap > 0; gap /= 2) {
      for (var pair = local; pair < ROOM / 2; pair += WIDTH) {
        let i = 2 * pair - (pair & (gap - 1));
        let a = best[i];
        let b = best[i + gap];
        if (nearer(b, a) == ((i & run) == 0)) {
          best[i] = b;
          best[i + gap] = a;
        }
      }
      workgroupBarrier();
    }
  }
  for (var i = probes.k + local; i < ROOM; i += WIDTH) {
    best[i] = NONE;
  }
  atomicStore(&filled, probes.k);
  workgroupBarrier();
}

@compute @workgroup_size(WIDTH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let words = points.words;
  for (var j = local; j < words; j += WIDTH) {
    query[j] = unpack(queries.values[group.x * words + j]);
  }
  for (var i = local; i < ROOM; i += WIDTH) {
    best[i] = NONE;
  }
  workgroupBarrier();

  var limit = NONE;
  for (var probe = 0u; probe < probes.each; probe++) {
    let span = probes.spans[group.x * probes.each + probe];
    for (var first = span.x; first < span.y; first += WIDTH) {
      let row = first + local;
      if (row < span.y) {
        var sum = 0;
        for (var j = 0u; j < words; j++) {
          let difference = unpack(points.values[row * words + j]) - query[j];
          sum += dot(difference, difference);
        }
        if (nearer(vec2u(row, u32(sum)), limit)) {
          best[atomicAdd(&filled, 1)] = vec2u(row, u32(sum));
        }
      }
      workgroupBarrier();
      if (local == 0) {
        filled_copy = atomicLoad(&filled);
      }
      if (workgroupUniformLoad(&filled_copy) + WIDTH > ROOM) {
        keep_best(local);
        limit = best[probes.k - 1];
      }
    }
  }

  keep_best(local);
  for (var i = local; i < probes.k; i += WIDTH) {
    found[group.x * probes.k + i] = best[i];
  }
}
