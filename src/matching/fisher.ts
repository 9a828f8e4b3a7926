import { withResident, type Compute } from '../math/compute.ts';
import { kmeans } from '../math/kmeans.ts';
import { matrix, normalise, row, type Matrix } from '../math/matrix.ts';
import { toMatrix } from '../math/neighbours.ts';
import { fitPca, project } from '../math/pca.ts';
import type { Random } from '../math/random.ts';
import { KEPT_MATCHES } from './examiner.ts';
import { sampleDescriptors, type Gallery } from './gallery.ts';
import { eachOf, type Searcher, type Tools } from './searchers.ts';

/** Gaussians with diagonal covariance. */
export interface Mixture {
  priors: Float32Array;
  means: Matrix;
  variances: Matrix;
}

const WORDS = 256;
const COMPONENTS = 64;
const SAMPLE = 50_000;
const EM_STEPS = 8;
/** A word this many nats behind the best takes no share of a point. */
const NEGLIGIBLE = 9;
const SMALLEST_VARIANCE = 1;

/** For each word, its total share of the points, and the shares' sums of the points and of their squares. */
async function moments(compute: Compute, { priors, means, variances }: Mixture, points: Matrix) {
  const { rows: words, columns } = means;
  // The log-density is linear in (x, x², 1), so one product gives every point's for every word.
  const lifted = matrix(points.rows, 2 * columns + 1);
  for (let i = 0; i < points.rows; i++) {
    const x = row(points, i);
    const into = row(lifted, i);
    for (let j = 0; j < columns; j++) {
      into[j] = x[j];
      into[columns + j] = x[j] * x[j];
    }
    into[2 * columns] = 1;
  }
  const terms = matrix(words, lifted.columns);
  for (let word = 0; word < words; word++) {
    const into = row(terms, word);
    into[2 * columns] = Math.log(priors[word]);
    row(means, word).forEach((mean, j) => {
      const variance = variances.values[word * columns + j];
      into[j] = mean / variance;
      into[columns + j] = -0.5 / variance;
      into[2 * columns] -= (mean ** 2 / variance + Math.log(variance)) / 2;
    });
  }

  const densities = await withResident(compute, lifted, (resident) => resident.multiply(terms));
  const sums = matrix(words, lifted.columns);
  for (let i = 0; i < points.rows; i++) {
    const shares = row(densities, i);
    const x = row(lifted, i);
    let best = -Infinity;
    let total = 0;
    for (let word = 0; word < words; word++) best = Math.max(best, shares[word]);
    for (let word = 0; word < words; word++) {
      const likelihood = shares[word] > best - NEGLIGIBLE ? Math.exp(shares[word] - best) : 0;
      shares[word] = likelihood;
      total += likelihood;
    }
    for (let word = 0; word < words; word++) {
      const share = shares[word] / total;
      if (share > 0) for (let j = 0; j < x.length; j++) sums.values[word * x.length + j] += share * x[j];
    }
  }
  return (word: number, j: number) => {
    const at = word * sums.columns;
    return { mass: sums.values[at + 2 * columns], first: sums.values[at + j], second: sums.values[at + columns + j] };
  };
}

/** Expectation-maximisation from k-means. */
export async function fitMixture(compute: Compute, points: Matrix, words: number, random: Random): Promise<Mixture> {
  const { centroids: means, distances } = await kmeans(compute, points, { k: words, iterations: 5, random });
  const { rows, columns } = means;
  const variances = matrix(rows, columns);
  variances.values.fill(
    SMALLEST_VARIANCE + distances.reduce((sum, distance) => sum + distance, 0) / points.values.length,
  );
  const mixture = { priors: new Float32Array(rows).fill(1 / rows), means, variances };
  for (let step = 0; step < EM_STEPS; step++) {
    const momentsOf = await moments(compute, mixture, points);
    for (let at = 0; at < means.values.length; at++) {
      const { mass, first, second } = momentsOf(Math.floor(at / columns), at % columns);
      if (mass < 2) continue;
      mixture.priors[Math.floor(at / columns)] = mass / points.rows;
      means.values[at] = first / mass;
      variances.values[at] = Math.max(SMALLEST_VARIANCE, second / mass - (first / mass) ** 2);
    }
  }
  return mixture;
}

/** The improved Fisher vector (Perronnin et al. 2010): gradients for means and variances, signed roots, unit length. */
export async function fisherVector(compute: Compute, mixture: Mixture, points: Matrix): Promise<Float32Array> {
  const { priors, means, variances } = mixture;
  const momentsOf = await moments(compute, mixture, points);
  const vector = new Float32Array(2 * means.values.length);
  const root = (value: number) => Math.sign(value) * Math.sqrt(Math.abs(value));
  means.values.forEach((mean, at) => {
    const word = Math.floor(at / means.columns);
    const { mass, first, second } = momentsOf(word, at % means.columns);
    const variance = variances.values[at];
    vector[2 * at] = root((first - mass * mean) / Math.sqrt(variance * priors[word]));
    vector[2 * at + 1] = root(
      ((second - 2 * mean * first + mass * mean * mean) / variance - mass) / Math.sqrt(2 * priors[word]),
    );
  });
  normalise(vector);
  return vector;
}

/** The baseline that the paper compares with: one vector for each crop, and no geometric verification. */
export async function fisherSearcher({ compute, random }: Tools, gallery: Gallery): Promise<Searcher> {
  const { photos } = gallery.collection;
  const sample = toMatrix(await sampleDescriptors(gallery, SAMPLE, random));
  const pca = await fitPca(compute, sample, COMPONENTS);
  const mixture = await fitMixture(compute, await project(compute, pca, sample), WORDS, random);

  const vectors = matrix(photos.length, 2 * mixture.means.values.length);
  for (let crop = 0; crop < photos.length; crop++) {
    const points = await project(compute, pca, toMatrix((await gallery.features(crop)).descriptors));
    row(vectors, crop).set(await fisherVector(compute, mixture, points));
  }

  const resident = await compute.load(vectors);
  return {
    search: eachOf(async (query) => {
      const cosines = await resident.multiply(matrix(1, vectors.columns, row(vectors, query)));
      const matches = Array.from(cosines.values, (cosine, crop) => ({ crop, score: Math.min(1, cosine) }))
        .filter(({ crop, score }) => photos[crop] !== photos[query] && score > 0)
        .sort((a, b) => b.score - a.score);
      return { matches: matches.slice(0, KEPT_MATCHES), tried: 0, passed: 0 };
    }),
    release: () => resident.release(),
  };
}
