import { withResident, type Compute, type Resident } from '../math/compute.ts';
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

/** Beyond the core distance's own, so that most lightest edges are found without another search. */
const SPARE_NEIGHBOURS = 12;
/** In the approximate tree, an island of the graph is joined to the rest from this many of its points. */
const SCOUTS = 8;

/**
 * The minimum spanning tree under mutual reachability (Campello et al. 2013), by Boruvka's method: each component takes
 * its lightest outgoing edge until one is left. `minSamples` counts the point itself. Memory is O(n).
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
  const lastFound = (point: number, rank: number): number =>
    graph.rows[point * k + rank] >= 0 || rank === 0 ? graph.distances[point * k + rank] : lastFound(point, rank - 1);
  const cores = new Float32Array(n).map((_, point) => lastFound(point, Math.min(k, minSamples) - 1));
  // No edge of a point that is not yet known is lighter than its bound.
  const bounds = cores.map((_, point) => lastFound(point, k - 1));
  const searched = new Int32Array(n).fill(-1);

  const sets = new DisjointSets(n);
  const tree = { from: new Uint32Array(n - 1), to: new Uint32Array(n - 1), weights: new Float32Array(n - 1) };
  const lightest = { from: new Uint32Array(n), to: new Uint32Array(n), weights: new Float32Array(n) };
  const components = new Int32Array(n);

  function offer(from: number, to: number, weight: number): void {
    if (weight >= lightest.weights[components[from]]) return;
    lightest.from[components[from]] = from;
    lightest.to[components[from]] = to;
    lightest.weights[components[from]] = weight;
  }

  function offerKnownEdges(): void {
    for (let point = 0; point < n; point++) {
      if (searched[point] >= 0 && components[searched[point]] !== components[point])
        offer(point, searched[point], bounds[point]);
      for (let at = point * k; at < (point + 1) * k && graph.rows[at] >= 0; at++) {
        const other = graph.rows[at];
        if (components[other] === components[point]) continue;
        const weight = Math.max(graph.distances[at], cores[point], cores[other]);
        offer(point, other, weight);
        offer(other, point, weight);
      }
    }
  }

  async function search(resident: Resident, doubtful: Uint32Array): Promise<void> {
    for (let first = 0; first < doubtful.length; first += QUERIES_AT_ONCE) {
      // An earlier batch may have settled some.
      const asked = doubtful
        .subarray(first, first + QUERIES_AT_ONCE)
        .filter((point) => !exact || bounds[point] < lightest.weights[components[point]]);
      const { rows, distances } = await resident.nearest(takeRows(points, asked), 1, {
        floors: cores,
        groups: components,
        queryFloors: Float32Array.from(asked, (point) => cores[point]),
        excluded: Int32Array.from(asked, (point) => components[point]),
        excludedStarts: new Uint32Array(asked.length + 1).map((_, i) => i),
      });
      asked.forEach((point, i) => {
        [searched[point], bounds[point]] = [rows[i], distances[i]];
        offer(point, rows[i], distances[i]);
      });
    }
  }

  await withResident(compute, points, async (resident) => {
    for (let edges = 0; edges < n - 1;) {
      onProgress?.(1 - (0.2 * Math.log(n - edges)) / Math.log(n));
      // The largest component is left to be found by the others, which saves searching from most of the points.
      let largest = sets.find(0);
      for (let point = 0; point < n; point++) {
        components[point] = sets.find(point);
        if (sets.sizes[components[point]] > sets.sizes[largest]) largest = components[point];
      }
      lightest.weights.fill(Infinity);
      offerKnownEdges();
      lightest.weights[largest] = -1;

      const scouts = new Uint8Array(n);
      const isDoubtful = (point: number) => {
        const known = lightest.weights[components[point]];
        return exact
          ? bounds[point] < known
          : known === Infinity && scouts[components[point]] < SCOUTS && ++scouts[components[point]] > 0;
      };
      await search(resident, nearestFirst(bounds, isDoubtful));

      for (let component = 0; component < n; component++) {
        if (components[component] !== component || component === largest) continue;
        if (lightest.weights[component] === Infinity) throw new Error('These vectors are too far apart to measure.');
        const [a, b] = [sets.find(lightest.from[component]), sets.find(lightest.to[component])];
        if (a === b) continue;
        sets.join(a, b);
        for (const field of ['from', 'to', 'weights'] as const) tree[field][edges] = lightest[field][component];
        edges++;
      }
    }
  });

  const order = nearestFirst(tree.weights);
  return {
    from: order.map((edge) => tree.from[edge]),
    to: order.map((edge) => tree.to[edge]),
    weights: Float32Array.from(order, (edge) => tree.weights[edge]),
  };
}
