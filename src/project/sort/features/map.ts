import { polygonContains } from 'd3-polygon';
import { withResident } from '../../../math/compute.ts';
import { row, takeRows } from '../../../math/matrix.ts';
import { fitPca, project as projectOn } from '../../../math/pca.ts';
import { quantiser } from '../../../math/quantise.ts';
import { seededRandom } from '../../../math/random.ts';
import { placeAmong } from '../../../sorting/map.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { Job } from '../../core/jobs.ts';
import { reporter } from '../loop/clustering.ts';
import { labelsOf } from '../labels/labels.ts';
import type { SortProject } from '../sort-project.ts';

const [LANDMARKS, NEIGHBOURS, ANCHORS] = [5000, 15, 4];
const PLACED_AT_ONCE = 65_536;

/** Two coordinates an image, from 0 to 1, or NaN until it is embedded. */
const maps = new WeakMap<SortProject['space'], { count: number; places: Float32Array }>();

async function placeAll(project: SortProject, job: Job): Promise<Float32Array> {
  const { space, machine, settings } = project;
  const images = project.images.inKeyOrder((image) => space.has(image));
  if (images.length <= 2 * NEIGHBOURS) throw new Error(`A map needs more than ${2 * NEIGHBOURS} embedded images.`);
  const [vectors, compute, report] = [await space.vectors(), await machine.compute(), reporter(job)];
  const sample = takeRows(vectors, images.subarray(0, LANDMARKS));
  const graph = await withResident(compute, sample, (resident) => resident.nearest(sample, NEIGHBOURS));
  const start = await projectOn(compute, await fitPca(compute, sample, 2), sample);
  const trainer = machine.openTrainer();
  const landmarks = await trainer
    .layOut(graph, start, settings.seed, (share) => job.report(Math.round(60 * share), 100))
    .finally(trainer.stop);

  const places = new Float32Array(2 * vectors.rows).fill(NaN);
  const [toBytes, random] = [quantiser(sample), seededRandom(settings.seed)];
  const index = await compute.loadDescriptors(toBytes(sample));
  try {
    for (let first = 0; first < images.length; first += PLACED_AT_ONCE) {
      report(0.6 + (0.4 * first) / images.length);
      const some = images.subarray(first, first + PLACED_AT_ONCE);
      const placed = placeAmong(landmarks, await index.nearest(toBytes(takeRows(vectors, some)), ANCHORS), random);
      some.forEach((image, i) => places.set(row(placed, i), 2 * image));
    }
  } finally {
    index.release();
  }
  return places;
}

/** Lays out the embedded images, unless that has been done. */
export async function makeMap(project: SortProject): Promise<void> {
  const { space } = project;
  const { count } = space;
  if (maps.get(space)?.count === count) return;
  await project.jobs.runOnce(
    'map',
    async (job) => void maps.set(space, { count, places: await placeAll(project, job) }),
  );
}

const placesOf = ({ space }: SortProject) => maps.get(space)?.places ?? new Float32Array();

/** A place is drawn at (x, y) + k times itself, in pixels. */
export interface MapView {
  x: number;
  y: number;
  k: number;
  width: number;
  height: number;
  colourBy: 'label' | 'status';
}

const UNSORTED_COLOUR = '#9aa7ab';
/** Tableau's ten without its grey. The smaller labels share the last. */
const COLOURS = [
  '#4e79a7',
  '#f28e2c',
  '#e15759',
  '#76b7b2',
  '#59a14f',
  '#edc949',
  '#af7aa1',
  '#ff9da7',
  '#9c755f',
  '#3b4a70',
];

/** The legend, and each image's entry in it. */
function colouring(
  project: SortProject,
  by: MapView['colourBy'],
): [[name: string, colour: string][], (image: number) => number] {
  const { owners, seen } = project.journal.state;
  const entries = new Uint8Array(
    1 + Math.max(0, ...Array.from(project.journal.state.clusters.values(), ({ number }) => number)),
  );
  const labels = labelsOf(project);
  labels.forEach(({ clusters }, rank) =>
    clusters.forEach(({ number }) => (entries[number] = Math.min(rank + 1, COLOURS.length))),
  );
  const titles = labels.map(({ label }, rank) =>
    rank === COLOURS.length - 1 && labels.length > COLOURS.length ? 'Other labels' : label,
  );
  const names = by === 'label' ? titles.slice(0, COLOURS.length) : ['Sorted, seen', 'Sorted, unseen'];
  return [
    [['Unsorted', UNSORTED_COLOUR], ...names.map((name, i): [string, string] => [name, COLOURS[i]])],
    by === 'label' ? (image) => entries[owners[image]] : (image) => (owners[image] === UNSORTED ? 0 : 2 - seen[image]),
  ];
}

/** Thumbnails show from this many pixels across the map, one in each square of about this side. */
const [THUMBNAILS_FROM, THUMBNAIL_ROOM] = [1500, 84];

/** The view's pixels. They are drawn here, so that the page holds nothing for each image and only moves a picture. */
export function drawMap(project: SortProject, { x, y, k, width, height, colourBy }: MapView) {
  const places = placesOf(project);
  const [legend, entryOf] = colouring(project, colourBy);
  const bytes = legend.flatMap(([, colour]) =>
    [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255),
  );
  const inks = new Uint32Array(Uint8Array.from(bytes).buffer);
  const pixels = new Uint32Array(width * height);
  const dot = Math.max(1, Math.min(6, Math.round(k / 1.5 / Math.sqrt(places.length))));
  // The squares are fixed to the map, so that a thumbnail stays while one pans.
  const squares = 2 ** Math.floor(Math.log2(k / THUMBNAIL_ROOM));
  const shown = new Map<number, { image: number; x: number; y: number; colour: string; off: number }>();

  for (let image = 0; image < places.length / 2; image++) {
    const [u, v] = [places[2 * image], places[2 * image + 1]];
    const [left, top] = [x + k * u - dot / 2, y + k * v - dot / 2];
    if (!(left >= 0 && top >= 0 && left < width - dot && top < height - dot)) continue;
    const entry = entryOf(image);
    for (let line = 0, at = (top | 0) * width + (left | 0); line < dot; line++, at += width)
      for (let column = 0; column < dot; column++) pixels[at + column] = inks[entry];
    if (k < THUMBNAILS_FROM) continue;
    const [across, down] = [Math.floor(u * squares), Math.floor(v * squares)];
    const off = Math.max(Math.abs(u * squares - across - 0.5), Math.abs(v * squares - down - 0.5));
    if (off < 0.25 && off < (shown.get(down * squares + across)?.off ?? 1))
      shown.set(down * squares + across, { image, x: x + k * u, y: y + k * v, colour: legend[entry][1], off });
  }
  return { pixels: new Uint8ClampedArray(pixels.buffer), legend, thumbnails: [...shown.values()] };
}

/** The unsorted images inside an outline on the map. */
export function lassoed(project: SortProject, outline: [number, number][]): Uint32Array {
  const [places, { owners }] = [placesOf(project), project.journal.state];
  const [xs, ys] = [0, 1].map((axis) => outline.map((point) => point[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return project.images.inKeyOrder((image) => {
    const [u, v] = [places[2 * image], places[2 * image + 1]];
    return (
      owners[image] === UNSORTED &&
      u >= left &&
      u <= right &&
      v >= top &&
      v <= bottom &&
      polygonContains(outline, [u, v])
    );
  });
}
