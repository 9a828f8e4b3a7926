// A workgroup offers a slice of a chunk of rows to 64 queries, which are the tile's `points`. Each query keeps its k
// nearest in a heap, without the groups that it excludes, and with each distance raised to both core distances.
// The tile only marks the rows that may get in, which soon are very few. Twin: cpu/nearest-points.ts.

struct RowRestriction {
  core_distance: f32,
  group: i32,
}

struct QueryRestriction {
  core_distance: f32,
  start: u32,
  end: u32,
}

struct QueryRestrictions {
  k: u32,
  queries: array<QueryRestriction>,
}

// The rows of the chunk to offer.
struct Slice {
  start: u32,
  end: u32,
  is_last: u32,
}

@group(0) @binding(2) var<storage, read> by_row: array<RowRestriction>;
@group(0) @binding(3) var<storage, read> by_query: QueryRestrictions;
@group(0) @binding(4) var<storage, read> excluded: array<i32>;
@group(0) @binding(5) var<storage, read> slice: Slice;
// (row, the bits of the distance), which order as the distances do. It starts with every bit set. Each query's pairs
// are a heap with the farthest first, until the last slice sorts them.
@group(0) @binding(6) var<storage, read_write> found: array<vec2u>;

// For each query: its k-th distance so far, its first excluded group, and a bit for each marked row of the tile.
var<workgroup> limits: array<f32, TILE>;
var<workgroup> first_excluded: array<i32, TILE>;
var<workgroup> marks: array<array<atomic<u32>, 2>, TILE>;

// The tile may round its sums differently from `offer`.
const SLACK = 1.0001;

fn term(x: f32, rows: vec4f) -> vec4f {
  let difference = x - rows;
  return difference * difference;
}

fn limit_of(query: u32) -> f32 {
  return bitcast<f32>(min(found[query * by_query.k].y, bitcast<u32>(1e38f))) * SLACK;
}

fn farther(a: vec2u, b: vec2u) -> bool {
  return a.y > b.y || (a.y == b.y && a.x > b.x);
}

// Puts a pair in the place of the farthest, in the heap of `size` pairs that starts at `first`.
fn replace_farthest(first: u32, size: u32, pair: vec2u) {
  var at = 0u;
  while (2 * at + 1 < size) {
    let left = 2 * at + 1;
    let right = min(left + 1, size - 1);
    let child = select(left, right, farther(found[first + right], found[first + left]));
    if (!farther(found[first + child], pair)) {
      break;
    }
    found[first + at] = found[first + child];
    at = child;
  }
  found[first + at] = pair;
}

fn sort_heap(first: u32) {
  for (var size = by_query.k - 1; size > 0; size--) {
    let displaced = found[first + size];
    found[first + size] = found[first];
    replace_farthest(first, size, displaced);
  }
}

fn offer(query: u32, row: u32, restriction: QueryRestriction) {
  let own = by_row[row];
  for (var at = restriction.start; at < restriction.end; at++) {
    if (excluded[at] == own.group) {
      return;
    }
  }
  var sum = 0.0;
  for (var j = 0u; j < points.columns; j++) {
    let difference = points.values[query * points.columns + j] - others.values[row * points.columns + j];
    sum += difference * difference;
  }
  let bits = bitcast<u32>(max(sum, max(own.core_distance, restriction.core_distance)));
  let first = query * by_query.k;
  if (bits < found[first].y) {
    replace_farthest(first, by_query.k, vec2u(others.first + row, bits));
  }
}

@compute @workgroup_size(ACROSS, DOWN)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) slot: u32) {
  let query = group.x * TILE + slot;
  let keeps_list = slot < TILE && query < points.rows;
  let restriction = by_query.queries[points.first + min(query, points.rows - 1)];
  if (keeps_list) {
    limits[slot] = limit_of(query);
    first_excluded[slot] = select(-1, excluded[restriction.start], restriction.start < restriction.end);
  }

  for (var first = slice.start; first < slice.end; first += TILE) {
    let squares = compare(group.x * TILE, first, local.xy);
    let rows = min(first + local.x * 4 + vec4u(0, 1, 2, 3), vec4u(others.rows - 1));
    let core_distances = vec4f(by_row[rows.x].core_distance, by_row[rows.y].core_distance, by_row[rows.z].core_distance, by_row[rows.w].core_distance);
    let groups = vec4i(by_row[rows.x].group, by_row[rows.y].group, by_row[rows.z].group, by_row[rows.w].group);
    for (var i = 0u; i < 8; i++) {
      let asker = local.y * 8 + i;
      let wanted = (max(squares[i], core_distances) <= vec4f(limits[asker])) & (groups != vec4i(first_excluded[asker]));
      if (any(wanted)) {
        atomicOr(&marks[asker][local.x / 8], dot(vec4u(wanted), vec4u(1, 2, 4, 8)) << (local.x % 8 * 4));
      }
    }
    workgroupBarrier();
    for (var half = 0u; half < 2 && keeps_list; half++) {
      for (var marked = atomicExchange(&marks[slot][half], 0); marked != 0; marked &= marked - 1) {
        let row = first + half * 32 + firstTrailingBit(marked);
        if (row < slice.end) {
          offer(query, row, restriction);
          limits[slot] = limit_of(query);
        }
      }
    }
  }
  if (keeps_list && slice.is_last == 1) {
    sort_heap(query * by_query.k);
  }
}
