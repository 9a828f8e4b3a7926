import { extent } from 'd3-array';
import { polygonContains } from 'd3-polygon';
import { withResident } from '../../../math/compute.ts';
import { row, takeRows } from '../../../math/matrix.ts';
import { fitPca, project } from '../../../math/pca.ts';
import { quantiser } from '../../../math/quantise.ts';
import { seededRandom } from '../../../math/random.ts';
import { rasterise, type MapView } from '../../../sorting/map-drawing.ts';
import { placeAmongLandmarks } from '../../../sorting/map.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { Job } from '../../core/jobs.ts';
import type { Sort } from '../parts.ts';
import type { FeatureSpace } from './feature-space.ts';

export type { MapView };

type Mapping = Sort<'images' | 'features' | 'machine' | 'settings'>;

/** UMAP lays out this many images. Each of the others is placed among its nearest few of those. */
const LANDMARKS = 5000;
const NEAREST_LANDMARKS = 4;
const UMAP_NEIGHBOURS = 15;
const PLACED_AT_ONCE = 65_536;
/** The share of the time that UMAP takes. */
const LAYOUT_SHARE = 0.6;

/** Two coordinates an image, from 0 to 1, or NaN until it is embedded. A map goes with the vectors that it shows. */
const maps = new WeakMap<FeatureSpace, { count: number; places: Float32Array }>();

const placesIn = (space: FeatureSpace) => maps.get(space)?.places ?? new Float32Array();

async function placeAll({ images, machine, settings }: Mapping, space: FeatureSpace, job: Job): Promise<Float32Array> {
  const { seed } = settings.current;
  const embedded = images.inKeyOrder((image) => space.has(image));
  if (embedded.length <= 2 * UMAP_NEIGHBOURS)
    throw new Error(`A map needs more than ${2 * UMAP_NEIGHBOURS} embedded images.`);
  const vectors = await space.vectors();
  const compute = await machine.compute();
  const sample = takeRows(vectors, embedded.subarray(0, LANDMARKS));
  const graph = await withResident(compute, sample, (resident) => resident.nearest(sample, UMAP_NEIGHBOURS));
  const start = await project(compute, await fitPca(compute, sample, 2), sample);
  const trainer = machine.openTrainer();
  const landmarks = await trainer
    .layOut(graph, start, seed, (share) => job.report(Math.round(100 * LAYOUT_SHARE * share), 100))
    .finally(trainer.stop);

  const places = new Float32Array(2 * vectors.rows).fill(NaN);
  const quantise = quantiser(sample);
  const random = seededRandom(seed);
  const index = await compute.loadDescriptors(quantise(sample));
  try {
    for (let first = 0; first < embedded.length; first += PLACED_AT_ONCE) {
      job.reportShare(LAYOUT_SHARE + ((1 - LAYOUT_SHARE) * first) / embedded.length);
      const batch = embedded.subarray(first, first + PLACED_AT_ONCE);
      const nearest = await index.nearest(quantise(takeRows(vectors, batch)), NEAREST_LANDMARKS);
      const placed = placeAmongLandmarks(landmarks, nearest, random);
      batch.forEach((image, i) => places.set(row(placed, i), 2 * image));
    }
  } finally {
    index.release();
  }
  return places;
}

/** Lays out the embedded images, unless that has been done. */
export function makeMap(parts: Mapping & Sort<'jobs'>): Promise<void> {
  return parts.jobs.run('map', async (job) => {
    const { space } = parts.features;
    const { count } = space;
    if (maps.get(space)?.count !== count) maps.set(space, { count, places: await placeAll(parts, space, job) });
  });
}

/** The worker draws, so that the page holds nothing for each image and only moves a picture. */
export function drawMap({ features, journal }: Sort<'features' | 'journal'>, view: MapView) {
  return rasterise(placesIn(features.space), journal.state, view);
}

/** The unsorted images inside an outline on the map. */
export function lassoed(
  { images, features, journal }: Sort<'images' | 'features' | 'journal'>,
  outline: [number, number][],
) {
  const places = placesIn(features.space);
  const { owners } = journal.state;
  const [left = 0, right = 0] = extent(outline, ([x]) => x);
  const [top = 0, bottom = 0] = extent(outline, ([, y]) => y);
  return images.inKeyOrder((image) => {
    const x = places[2 * image];
    const y = places[2 * image + 1];
    const isInBounds = x >= left && x <= right && y >= top && y <= bottom;
    return owners[image] === UNSORTED && isInBounds && polygonContains(outline, [x, y]);
  });
}
