// A workgroup's k best of the (row, distance) pairs that it is offered. Pairs that beat the k-th so far collect in
// workgroup memory, which is sorted and cut back to k whenever it could overflow. Twin: cpu/reservoir.ts.

const WIDTH = 128u;
const MOST_ROOM = 1024u;

var<workgroup> best: array<vec2u, MOST_ROOM>;
var<workgroup> filled: atomic<u32>;
var<workgroup> filled_copy: u32;
var<private> limit = NONE;

// The least power of two that holds twice k pairs and one more round of offers, so that a small k has a short sort.
fn room_for(k: u32) -> u32 {
  return min(MOST_ROOM, 2u << firstLeadingBit(2 * k + WIDTH - 1));
}

// A bitonic sort, after which only the first k are kept.
fn keep_best(local: u32, k: u32) {
  let room = room_for(k);
  for (var run = 2u; run <= room; run *= 2) {
    for (var gap = run / 2; gap > 0; gap /= 2) {
      for (var pair = local; pair < room / 2; pair += WIDTH) {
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
  for (var i = k + local; i < room; i += WIDTH) {
    best[i] = NONE;
  }
  atomicStore(&filled, k);
  workgroupBarrier();
}

fn start(local: u32, k: u32) {
  for (var i = local; i < room_for(k); i += WIDTH) {
    best[i] = NONE;
  }
  workgroupBarrier();
}

// Every invocation must call this together, with NONE if it has nothing.
fn offer(pair: vec2u, local: u32, k: u32) {
  if (nearer(pair, limit)) {
    best[atomicAdd(&filled, 1)] = pair;
  }
  workgroupBarrier();
  if (local == 0) {
    filled_copy = atomicLoad(&filled);
  }
  if (workgroupUniformLoad(&filled_copy) + WIDTH > room_for(k)) {
    keep_best(local, k);
    limit = best[k - 1];
  }
}

fn finish(query: u32, local: u32, k: u32) {
  keep_best(local, k);
  for (var i = local; i < k; i += WIDTH) {
    found[query * k + i] = best[i];
  }
}
