// What the two searches among descriptors share. Each word holds four signed bytes.

requires packed_4x8_integer_dot_product;

// Rows come in blocks of 32, word by word, so that neighbouring invocations load neighbouring words.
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

const BLOCK = 32u;
const NONE = vec2u(0xffffffffu);

fn place(row: u32, word: u32) -> u32 {
  return (row / BLOCK * points.words + word) * BLOCK + row % BLOCK;
}

// Summed over the words and added to the query's squared length, it gives the squared distance.
fn term(point: u32, query: u32) -> i32 {
  return dot4I8Packed(point, point) - 2 * dot4I8Packed(point, query);
}

fn squared_length(query: u32) -> i32 {
  var sum = 0;
  for (var j = 0u; j < queries.words; j++) {
    let word = queries.values[place(query, j)];
    sum += dot4I8Packed(word, word);
  }
  return sum;
}

fn nearer(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}
