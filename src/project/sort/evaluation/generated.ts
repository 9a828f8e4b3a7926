import { bisectRight, cumsum, range } from 'd3-array';
import { featureKey } from '../../../embedding/recipes.ts';
import { matrix, row } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { jitter } from '../../../sorting/learning/jitter.ts';
import type { Importing } from '../../import/parts.ts';
import type { Sort } from '../parts.ts';
import { pictureMaker } from './generated-pictures.ts';

type Parts = Sort<'images' | 'imports' | 'machine' | 'jobs' | 'settings' | 'features'> & Importing<'importTarget'>;

const SOURCE = 'generated';
const KINDS = 150;
const FORMS_EACH = 40;
const COLUMNS = 128;
const BUNDLE_IMAGES = 256;

/** A few common kinds and many rare ones. An object lies between two forms of its kind, with some noise. */
function objectMaker(random: () => number) {
  const cumulativeShares = cumsum(range(KINDS), (kind) => 1 / (kind + 3));
  const centroids = jitter(1, random)(matrix(KINDS, COLUMNS));
  const forms = jitter(1, random)(matrix(KINDS * FORMS_EACH, COLUMNS));
  // Like principal components, later columns vary less.
  const scales = range(COLUMNS).map((column) => 1 / (1 + column / 6));
  const addNoise = jitter(0.3, random);
  const formOf = (kind: number) => kind * FORMS_EACH + Math.floor(random() * FORMS_EACH);

  return (count: number) => {
    const features = addNoise(matrix(count, COLUMNS));
    const nearestForms = range(count).map((i) => {
      const kind = bisectRight(cumulativeShares, random() * cumulativeShares[KINDS - 1]);
      const mix = random();
      const ends = [formOf(kind), formOf(kind)];
      const [from, to] = ends.map((form) => row(forms, form));
      const vector = row(features, i);
      const centroid = row(centroids, kind);
      for (let j = 0; j < COLUMNS; j++)
        vector[j] = scales[j] * (vector[j] + centroid[j] + mix * from[j] + (1 - mix) * to[j]);
      return ends[mix > 0.5 ? 0 : 1];
    });
    return { features, nearestForms };
  };
}

/** Fills the project with made-up objects and their features, to time it at sizes that no test data has. */
export async function generateObjects(parts: Parts, count: number): Promise<void> {
  const { images, imports, features, settings, importTarget } = parts;
  const random = seededRandom(0);
  const pictureOf = await pictureMaker(parts.machine, count, random);
  // As random as a hash. The generator's period is longer than any project, so no two are the same.
  const word = () => BigInt(random() * 2 ** 32);
  const makeObjects = objectMaker(seededRandom(settings.current.seed));
  const store = await features.openStore(featureKey('imported'));
  const progress = { id: SOURCE, source: SOURCE, done: count, total: count, prefix: '' };

  for (let first = 0; first < count; first += BUNDLE_IMAGES) {
    const objects = makeObjects(Math.min(BUNDLE_IMAGES, count - first));
    const made = objects.nearestForms.map((form, i) => {
      const key = (word() << 32n) | (word() ^ (word() >> 16n));
      return { key, hash: key, ...pictureOf(first + i), source: SOURCE, path: `${form}/${first + i}.jpg` };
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
