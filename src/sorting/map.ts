import { extent, range } from 'd3-array';
import type { NearestPoints } from '../math/compute.ts';
import { matrix, row, type Matrix } from '../math/matrix.ts';
import type { Neighbours } from '../math/neighbours.ts';
import { seededRandom, type Random } from '../math/random.ts';

const EPOCHS = 200;
/** UMAP's forces are tuned for an initial layout of about this width. */
const START_WIDTH = 20;

/**
 * UMAP (McInnes et al. 2018) of a neighbour graph. `start` is an initial layout, n by 2, which sets the broad shape.
 * Returns n by 2 positions from 0 to 1.
 */
export async function layOut(graph: NearestPoints, start: Matrix, seed: number, onProgress: (share: number) => void) {
  const { UMAP } = await import('umap-js');
  const points = range(start.rows);
  const listsOf = (values: Int32Array | Float32Array) =>
    points.map((i) => [...values.subarray(i * graph.k, (i + 1) * graph.k)]);
  const umap = new UMAP({ nNeighbors: graph.k, nEpochs: EPOCHS, minDist: 0.3, random: seededRandom(seed) });
  umap.setPrecomputedKNN(listsOf(graph.rows), listsOf(graph.distances.map(Math.sqrt)));
  umap.initializeFit(points.map((i) => [i]));
  const positions = umap.getEmbedding();
  const initial = fitToUnitSquare(points.map((i) => [...row(start, i)]));
  // umap-js takes no initial layout, so its own random one is overwritten.
  positions.forEach((position, i) => {
    position[0] = START_WIDTH * row(initial, i)[0];
    position[1] = START_WIDTH * row(initial, i)[1];
  });
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const epochsDone = umap.step();
    onProgress(epochsDone / EPOCHS);
  }
  return fitToUnitSquare(positions);
}

/** Centred in the unit square, with their proportions kept. */
function fitToUnitSquare(positions: number[][]): Matrix {
  const spans = [0, 1].map((axis) => extent(positions, (position) => position[axis]) as [number, number]);
  const width = Math.max(...spans.map(([least, most]) => most - least)) || 1;
  const values = positions.flatMap((position) =>
    spans.map(([least, most], axis) => 0.5 + (0.94 * (position[axis] - (least + most) / 2)) / width),
  );
  return matrix(positions.length, 2, Float32Array.from(values));
}

/**
 * A landmark that lies farther than this on the map from a point's nearest one is ignored. It belongs to another
 * cluster, and averaging with it would put the point in the empty space between the two.
 */
const FARTHEST_LANDMARK = 0.03;

/**
 * Puts each point at a weighted mean of its nearest landmarks, the points that UMAP laid out. A little noise keeps
 * points from hiding each other.
 */
export function placeAmongLandmarks(
  { values: landmarks }: Matrix,
  { k, rows, distances }: Neighbours,
  random: Random,
): Matrix {
  const positions = matrix(rows.length / k, 2);
  for (let i = 0; i < positions.rows; i++) {
    const nearest = 2 * rows[i * k];
    let x = 0;
    let y = 0;
    let total = 0;
    for (let at = i * k; at < (i + 1) * k && rows[at] >= 0; at++) {
      const dx = landmarks[2 * rows[at]] - landmarks[nearest];
      const dy = landmarks[2 * rows[at] + 1] - landmarks[nearest + 1];
      const weight = dx * dx + dy * dy > FARTHEST_LANDMARK ** 2 ? 0 : random() / (1 + distances[at]) ** 2;
      x += weight * dx;
      y += weight * dy;
      total += weight;
    }
    positions.values[2 * i] = landmarks[nearest] + x / total + (random() - random()) / 500;
    positions.values[2 * i + 1] = landmarks[nearest + 1] + y / total + (random() - random()) / 500;
  }
  return positions;
}
