import { extent, range } from 'd3-array';
import type { NearestPoints } from '../math/compute.ts';
import { matrix, row, type Matrix } from '../math/matrix.ts';
import type { Neighbours } from '../math/neighbours.ts';
import { seededRandom, type Random } from '../math/random.ts';

const EPOCHS = 200;
/** UMAP's forces suit a start about this wide. */
const START_WIDTH = 20;

/** UMAP (McInnes et al. 2018) of a neighbour graph, from a start that gives the broad shape. Places are from 0 to 1. */
export async function layOut(graph: NearestPoints, start: Matrix, seed: number, onProgress: (share: number) => void) {
  const { UMAP } = await import('umap-js');
  const points = range(start.rows);
  const listsOf = (values: Int32Array | Float32Array) =>
    points.map((i) => [...values.subarray(i * graph.k, (i + 1) * graph.k)]);
  const umap = new UMAP({ nNeighbors: graph.k, nEpochs: EPOCHS, minDist: 0.3, random: seededRandom(seed) });
  umap.setPrecomputedKNN(listsOf(graph.rows), listsOf(graph.distances.map(Math.sqrt)));
  umap.initializeFit(points.map((i) => [i]));
  const places = umap.getEmbedding();
  const begun = fitted(points.map((i) => [...row(start, i)]));
  places.forEach((place, i) => place.forEach((_, axis) => (place[axis] = START_WIDTH * row(begun, i)[axis])));
  for (let epoch = 0; epoch < EPOCHS; epoch++) onProgress(umap.step() / EPOCHS);
  return fitted(places);
}

/** Centred in the unit square, with their proportions kept. */
function fitted(places: number[][]): Matrix {
  const spans = [0, 1].map((axis) => extent(places, (place) => place[axis]) as [number, number]);
  const width = Math.max(...spans.map(([least, most]) => most - least)) || 1;
  const values = places.flatMap((place) =>
    spans.map(([least, most], axis) => 0.5 + (0.94 * (place[axis] - (least + most) / 2)) / width),
  );
  return matrix(places.length, 2, Float32Array.from(values));
}

/** A neighbour that lies farther off on the map than this is on another island, and the sea between is no place. */
const SAME_ISLAND = 0.03;

/** Each point's place among its nearest landmarks, with a little scatter so that no two share one. */
export function placeAmong({ values: landmarks }: Matrix, { k, rows, distances }: Neighbours, random: Random): Matrix {
  const places = matrix(rows.length / k, 2);
  for (let i = 0; i < places.rows; i++) {
    const nearest = 2 * rows[i * k];
    let [x, y, total] = [0, 0, 0];
    for (let at = i * k; at < (i + 1) * k && rows[at] >= 0; at++) {
      const dx = landmarks[2 * rows[at]] - landmarks[nearest];
      const dy = landmarks[2 * rows[at] + 1] - landmarks[nearest + 1];
      const weight = dx * dx + dy * dy > SAME_ISLAND ** 2 ? 0 : random() / (1 + distances[at]) ** 2;
      x += weight * dx;
      y += weight * dy;
      total += weight;
    }
    places.values[2 * i] = landmarks[nearest] + x / total + (random() - random()) / 500;
    places.values[2 * i + 1] = landmarks[nearest + 1] + y / total + (random() - random()) / 500;
  }
  return places;
}
