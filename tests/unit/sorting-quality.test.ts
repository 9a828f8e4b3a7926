import { mean, range } from 'd3-array';
import { expect, test } from 'vitest';
import { writeMatrix } from '../../src/formats/npy.ts';
import { matrix, row } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { jitter } from '../../src/sorting/learning/jitter.ts';
import { toyFiles, toyProject } from './toy-project.ts';

// The simulated user sorts classes that overlap as plankton's do. Everything is seeded, so a change in these scores is
// a change in the clustering, the classifier or the growing policy.

const SIZES = [900, 600, 400, 300, 200, 200, 150, 100, 100, 50];
const FORMS = 4;
const SIGNAL_COLUMNS = 10;
const COLUMNS = 32;
const SPREAD = 0.62;
const CLICKS = 200;

/** A class is a few forms around a centroid. Most columns hold only noise, which distance alone cannot ignore. */
function overlappingFeatures(seed) {
  const random = seededRandom(seed);
  const centroids = jitter(1, random)(matrix(SIZES.length, SIGNAL_COLUMNS));
  const forms = jitter(0.5, random)(matrix(SIZES.length * FORMS, SIGNAL_COLUMNS));
  const kinds = SIZES.flatMap((size, kind) => Array(size).fill(kind));
  const features = jitter(SPREAD, random)(matrix(kinds.length, COLUMNS));
  for (const [image, kind] of kinds.entries()) {
    const form = row(forms, kind * FORMS + (image % FORMS));
    for (const column of range(SIGNAL_COLUMNS))
      row(features, image)[column] += row(centroids, kind)[column] + form[column];
  }
  return features;
}

async function scores(seed, options) {
  const files = toyFiles(SIZES);
  const features = await writeMatrix(overlappingFeatures(seed)).bytes();
  const toy = await (
    await toyProject()
  ).drop({ ...files, 'features.npy': features, 'ids.txt': Object.keys(files).join('\n') });
  const { rounds } = await toy.benchmark('simulationFiles', { chosen: {}, clicks: CLICKS, ...options });
  toy.project.close();
  return rounds.at(-1);
}

async function meanScores(options) {
  const runs = [];
  for (const seed of [1, 2, 3]) runs.push(await scores(seed, options));
  return { completeness: mean(runs, (run) => run.completeness), precision: mean(runs, (run) => run.objectPrecision) };
}

test('with learning from clicks, three quarters are sorted within the budget', { timeout: 300_000 }, async () => {
  const { completeness, precision } = await meanScores({});
  expect(completeness).toBeGreaterThan(0.74);
  expect(precision).toBeGreaterThan(0.975);
});

test('by distance alone, three fifths are', { timeout: 300_000 }, async () => {
  const { completeness, precision } = await meanScores({ learning: false });
  expect(completeness).toBeGreaterThan(0.6);
  expect(precision).toBeGreaterThan(0.925);
});
