import { bisectRight, cumsum, range } from 'd3-array';
import { featureKey } from '../../../embedding/recipes.ts';
import { drawPlankton } from '../../../images/drawn-plankton.ts';
import { readHeader } from '../../../images/header.ts';
import { wholeBox } from '../../../math/box.ts';
import { matrix, row } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { jitter } from '../../../sorting/learning/jitter.ts';
import type { Machine } from '../../core/machine.ts';
import type { Importing } from '../../import/parts.ts';
import { naming, verdict } from '../labels/judgement.ts';
import type { Sort } from '../parts.ts';

type Parts = Sort<'images' | 'imports' | 'machine' | 'jobs' | 'settings' | 'features'> & Importing<'importTarget'>;

const SOURCE = 'generated';
const KINDS = 150;
const FORMS_EACH = 40;
const COLUMNS = 128;
const BUNDLE_IMAGES = 256;
/** Drawing a million would take longer than all that is measured. With this many, a screen rarely shows one twice. */
const MOST_PICTURES = 6000;
const SMALLEST_SIDE = 32;
const LARGEST_SIDE = 200;
/** An odd multiplier spreads consecutive numbers over all keys, as hashes would be, and no two collide. */
const KEY_MULTIPLIER = 0x9e3779b97f4a7c15n;

/** The drawn plankton, each turned and sized at random. Sides run as those of real crops do: most small, a few large. */
async function variedPictures(machine: Machine, count: number, random: () => number) {
  const drawn = await drawPlankton();
  const pictures = [];
  for (const i of range(count)) {
    const { file } = drawn[i % drawn.length];
    const whole = wholeBox(readHeader(new Uint8Array(await file.arrayBuffer())));
    const side = Math.round(SMALLEST_SIDE * (LARGEST_SIDE / SMALLEST_SIDE) ** (random() ** 2));
    const turned = { ...whole, rotate: 360 * random() - 180 };
    const picture = await machine.cutOut({ blob: file, covers: whole }, turned, side, 0.6);
    const bytes = new Uint8Array(await picture.arrayBuffer());
    const { width, height } = readHeader(bytes);
    pictures.push({ bytes, width, height });
  }
  return pictures;
}

/** A few common kinds and many rare ones. An object lies between two forms of its kind, with some noise. */
function objectMaker(random: () => number) {
  const cumulativeShares = cumsum(range(KINDS), (kind) => 1 / (kind + 3));
  const centroids = jitter(1, random)(matrix(KINDS, COLUMNS));
  const forms = jitter(1, random)(matrix(KINDS * FORMS_EACH, COLUMNS));
  // Like principal components, later columns vary less.
  const scales = range(COLUMNS).map((column) => 1 / (1 + column / 6));
  const addNoise = jitter(0.3, random);
  const formOf = (kind: number) => row(forms, kind * FORMS_EACH + Math.floor(random() * FORMS_EACH));

  return (count: number) => {
    const features = addNoise(matrix(count, COLUMNS));
    const kinds = range(count).map((i) => {
      const kind = bisectRight(cumulativeShares, random() * cumulativeShares[KINDS - 1]);
      const mix = random();
      const from = formOf(kind);
      const to = formOf(kind);
      const vector = row(features, i);
      const centroid = row(centroids, kind);
      for (let j = 0; j < COLUMNS; j++)
        vector[j] = scales[j] * (vector[j] + centroid[j] + mix * from[j] + (1 - mix) * to[j]);
      return kind;
    });
    return { features, kinds };
  };
}

/** Fills the project with made-up objects and their features, to time it at sizes that no test data has. */
export async function generateObjects(parts: Parts, count: number): Promise<void> {
  const { images, imports, features, settings, importTarget } = parts;
  const pictures = await variedPictures(parts.machine, Math.min(count, MOST_PICTURES), seededRandom(0));
  const makeObjects = objectMaker(seededRandom(settings.current.seed));
  const store = await features.openStore(featureKey('imported'));
  const progress = { id: SOURCE, source: SOURCE, done: count, total: count, prefix: '' };

  for (let first = 0; first < count; first += BUNDLE_IMAGES) {
    const objects = makeObjects(Math.min(BUNDLE_IMAGES, count - first));
    const made = objects.kinds.map((kind, i) => {
      const key = BigInt.asUintN(64, BigInt(first + i + 1) * KEY_MULTIPLIER);
      const picture = pictures[(first + i) % pictures.length];
      return { key, hash: key, ...picture, source: SOURCE, path: `${kind}/${first + i}.jpg` };
    });
    await images.add({ images: made, copies: [], skipped: [], progress });
    const keys = BigUint64Array.from(made, ({ key }) => key);
    await store.add(keys, objects.features);
  }
  await imports.end(progress.id);
  importTarget.imagesAdded?.();
  await features.useImported();
  await importTarget.carryOn();
  await parts.jobs.finished('embed');
  await features.space.vectors();
}

const CLUSTERS = 2000;
const LABELS = 200;

/** A long sitting: it starts clusters, and then accepts two pages of growing for each one that it refuses. */
export async function generateDecisions(
  { images, journal, settings }: Sort<'images' | 'journal' | 'settings'>,
  count: number,
) {
  const { clickLearning } = settings.current;
  await settings.change({ clickLearning: false });
  const order = images.inKeyOrder();
  const clusters = Math.min(CLUSTERS, Math.ceil(count / 10));
  // About half of the images stay unsorted.
  const pageSize = Math.max(1, Math.min(50, Math.floor((0.7 * order.length) / count)));
  let taken = 0;
  for (let i = 0; i < count && taken + 2 * pageSize < order.length; i++) {
    const cluster = `${SOURCE}-${i % clusters}`;
    const page = order.slice(taken, taken + pageSize);
    const isNew = i < clusters;
    const isRefused = !isNew && i % 3 === 0;
    const changes: Change[] = isRefused
      ? [{ kind: 'doubt', cluster, images: page }]
      : verdict(cluster, page, new Uint32Array(), [...page]);
    if (!isRefused) taken += pageSize;
    if (isNew) changes.unshift({ kind: 'create', cluster });
    if (isNew) changes.push(naming(cluster, `Label ${i % LABELS}`));
    changes.push({ kind: 'finish', cluster, among: order.length });
    await journal.decide(() => ({ verb: isNew ? 'create' : 'grow', clicks: 1, changes }));
  }
  await settings.change({ clickLearning });
}
