import { withResident, type Compute, type NearestPoints, type Resident } from '../math/compute.ts';
import { DisjointSets } from '../math/disjoint-sets.ts';
import { takeRows, type Matrix } from '../math/matrix.ts';
import { neighbourGraph, QUERIES_AT_ONCE, type GraphOptions } from './neighbour-graph.ts';
import { nearestFirst } from './ranking.ts';

/** Edges by rising weight, which is a squared mutual reachability distance. */
export interface SpanningTree {
  from: Uint32Array;
  to: Uint32Array;
  weights: Float32Array;
}

/** Neighbours fetched beyond those that the core distance needs, so that most lightest edges need no further search. */
const SPARE_NEIGHBOURS = 12;
/** In the approximate tree, a component with no known outgoing edge searches for one from this many of its points. */
const SEARCHES_PER_COMPONENT = 8;

function emptyEdges(count: number): SpanningTree {
  return { from: new Uint32Array(count), to: new Uint32Array(count), weights: new Float32Array(count) };
}

function sortedByWeight({ from, to, weights }: SpanningTree): SpanningTree {
  const order = nearestFirst(weights);
  return {
    from: order.map((edge) => from[edge]),
    to: order.map((edge) => to[edge]),
    weights: Float32Array.from(order, (edge) => weights[edge]),
  };
}

/** Each point's squared distance to its neighbour of that rank, or to its last one if the graph lists fewer. */
function distancesAtRank({ k, rows, distances }: NearestPoints, rank: number, n: number): Float32Array {
  return new Float32Array(n).map((_, point) => {
    let at = point * k + rank;
    while (at > point * k && rows[at] < 0) at--;
    return distances[at];
  });
}

/**
 * The minimum spanning tree under mutual reachability (Campello et al. 2013), by Boruvka's method: in each round, every
 * component takes its lightest outgoing edge. Most such edges are in the neighbour graph; the rest are searched for.
 * `minSamples` counts the point itself. Memory is O(n).
 */
export async function spanningTree(
  compute: Compute,
  points: Matrix,
  minSamples: number,
  options: GraphOptions,
): Promise<SpanningTree> {
  const n = points.rows;
  const { exact, onProgress } = options;
  const k = Math.min(n, minSamples + SPARE_NEIGHBOURS);
  const graph = await neighbourGraph(compute, points, k, {
    ...options,
    onProgress: (share) => onProgress?.(0.8 * share),
  });
  const coreDistances = distancesAtRank(graph, Math.min(k, minSamples) - 1, n);
  /** For each point, the least weight that an outgoing edge which is not yet known can have. */
  const lowerBounds = distancesAtRank(graph, k - 1, n);
  /** The other end of the edge that each point's last search found, or -1. That edge's weight is its lower bound. */
  const searchResults = new Int32Array(n).fill(-1);

  const sets = new DisjointSets(n);
  /** Each point's root in `sets`, as of the start of the round. */
  const components = new Int32Array(n);
  /** By root, the lightest outgoing edge that is known in this round. */
  const lightest = emptyEdges(n);
  const tree = emptyEdges(n - 1);
  let edgeCount = 0;

  /** Returns the root of the largest component. */
  function labelComponents(): number {
    let largest = sets.find(0);
    for (let point = 0; point < n; point++) {
      components[point] = sets.find(point);
      if (sets.sizes[components[point]] > sets.sizes[largest]) largest = components[point];
    }
    return largest;
  }

  function offer(from: number, to: number, weight: number): void {
    const component = components[from];
    if (weight >= lightest.weights[component]) return;
    lightest.from[component] = from;
    lightest.to[component] = to;
    lightest.weights[component] = weight;
  }

  function offerKnownEdges(): void {
    for (let point = 0; point < n; point++) {
      const found = searchResults[point];
      if (found >= 0 && components[found] !== components[point]) offer(point, found, lowerBounds[point]);
      for (let at = point * k; at < (point + 1) * k && graph.rows[at] >= 0; at++) {
        const other = graph.rows[at];
        if (components[other] === components[point]) continue;
        const weight = Math.max(graph.distances[at], coreDistances[point], coreDistances[other]);
        offer(point, other, weight);
        offer(other, point, weight);
      }
    }
  }

  const mayHaveLighterEdge = (point: number) => lowerBounds[point] < lightest.weights[components[point]];

  /** The points to search from, by rising lower bound. */
  function pointsToSearch(): Uint32Array {
    if (exact) return nearestFirst(lowerBounds, mayHaveLighterEdge);
    const searches = new Uint8Array(n);
    const chosen = new Uint8Array(n);
    for (let point = 0; point < n; point++) {
      const component = components[point];
      if (lightest.weights[component] !== Infinity || searches[component] === SEARCHES_PER_COMPONENT) continue;
      searches[component]++;
      chosen[point] = 1;
    }
    return nearestFirst(lowerBounds, (point) => chosen[point] === 1);
  }

  /** Offers each of these points' lightest edge to another component. */
  async function searchFrom(resident: Resident, sources: Uint32Array): Promise<void> {
    for (let first = 0; first < sources.length; first += QUERIES_AT_ONCE) {
      const batch = sources.subarray(first, first + QUERIES_AT_ONCE);
      // An earlier batch may have found an edge that some of these cannot beat.
      const queries = exact ? batch.filter(mayHaveLighterEdge) : batch;
      const { rows, distances } = await resident.nearest(takeRows(points, queries), 1, {
        coreDistances,
        groups: components,
        queryCoreDistances: Float32Array.from(queries, (point) => coreDistances[point]),
        excluded: Int32Array.from(queries, (point) => components[point]),
        excludedStarts: new Uint32Array(queries.length + 1).map((_, i) => i),
      });
      queries.forEach((point, i) => {
        searchResults[point] = rows[i];
        lowerBounds[point] = distances[i];
        offer(point, rows[i], distances[i]);
      });
    }
  }

  function addLightestEdge(component: number): void {
    if (lightest.weights[component] === Infinity) throw new Error('These vectors are too far apart to measure.');
    const a = sets.find(lightest.from[component]);
    const b = sets.find(lightest.to[component]);
    if (a === b) return;
    sets.join(a, b);
    tree.from[edgeCount] = lightest.from[component];
    tree.to[edgeCount] = lightest.to[component];
    tree.weights[edgeCount] = lightest.weights[component];
    edgeCount++;
  }

  await withResident(compute, points, async (resident) => {
    while (edgeCount < n - 1) {
      onProgress?.(1 - (0.2 * Math.log(n - edgeCount)) / Math.log(n));
      const largest = labelComponents();
      lightest.weights.fill(Infinity);
      offerKnownEdges();
      // The others will reach the largest component. A weight that nothing can beat saves searching from its points.
      lightest.weights[largest] = -1;
      await searchFrom(resident, pointsToSearch());
      for (let point = 0; point < n; point++) {
        const isRoot = components[point] === point;
        if (isRoot && point !== largest) addLightestEdge(point);
      }
    }
  });
  return sortedByWeight(tree);
}
