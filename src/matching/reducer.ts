import { range, sum } from 'd3-array';
import { chunk } from 'es-toolkit';
import type { Compute } from '../math/compute.ts';
import { invertedFile, type InvertedFile } from '../math/inverted-file.ts';
import { matrix } from '../math/matrix.ts';
import { descriptors, toEvenByte, toMatrix, type Descriptors } from '../math/neighbours.ts';
import { fitPca } from '../math/pca.ts';
import { Pile } from '../math/pile.ts';
import type { Random } from '../math/random.ts';
import type { Simd } from '../math/simd.ts';
import { FRAME, type Features } from './features.ts';
import { READS_AT_ONCE, sampleDescriptors, type Gallery } from './gallery.ts';
import type { PositionWeights } from './presets.ts';

const PCA_SAMPLE = 20_000;
const REDUCED_LENGTH = 64;
const COMPONENTS = REDUCED_LENGTH - 2;
/** Brings the principal components within a byte. */
const REDUCED_SCALE = 0.6;
/** So few rows stay in cache, and their arrays are quick to allocate. */
const ROWS_AT_ONCE = 256;

/** Gives all the descriptors of some crops in their reduced form. */
export type Reducer = (crops: Features[]) => Descriptors;

/**
 * PCA, fitted on a sample of the gallery. `positionWeights` append a feature's place in the crop to its
 * descriptor, which suits an animal that always fills the crop the same way.
 */
export async function fitReducer(
  { compute, simd, random }: { compute: Compute; simd: Simd; random: Random },
  fitted: Gallery,
  [across, down]: PositionWeights,
): Promise<Reducer> {
  const sample = toMatrix(await sampleDescriptors(fitted, PCA_SAMPLE, random));
  const { mean, axes } = await fitPca(compute, sample, COMPONENTS);
  const origin = simd.multiply(matrix(1, mean.length, mean), axes).values;
  const floats = new Float32Array(ROWS_AT_ONCE * mean.length);

  function reduceInto(reduced: Int8Array, { width, height, frames, descriptors: own }: Features): void {
    for (let first = 0, out = 0; first < own.rows; first += ROWS_AT_ONCE) {
      const rows = Math.min(ROWS_AT_ONCE, own.rows - first);
      floats.set(own.values.subarray(first * own.columns, (first + rows) * own.columns));
      const { values } = simd.multiply(matrix(rows, own.columns, floats.subarray(0, rows * own.columns)), axes);
      for (let i = 0; i < rows; i++) {
        for (let j = 0; j < COMPONENTS; j++)
          reduced[out++] = toEvenByte(REDUCED_SCALE * (values[i * COMPONENTS + j] - origin[j]));
        reduced[out++] = toEvenByte(across * (frames[FRAME * (first + i)] / width - 0.5));
        reduced[out++] = toEvenByte(down * (frames[FRAME * (first + i) + 1] / height - 0.5));
      }
    }
  }

  return (crops) => {
    const rows = sum(crops, (features) => features.descriptors.rows);
    const reduced = descriptors(rows, REDUCED_LENGTH);
    let first = 0;
    for (const features of crops) {
      reduceInto(reduced.values.subarray(REDUCED_LENGTH * first), features);
      first += features.descriptors.rows;
    }
    return reduced;
  };
}

/** Of the time that an index takes to build. */
const READING_SHARE = 0.4;

/** Cells to look in. A large collection has larger cells, so fewer will do. */
const probesFor = (rows: number) => (rows < 1e6 ? 16 : 10);

/** An index of all a gallery's descriptors in their reduced form. */
export async function reducedIndex(
  { compute, random }: { compute: Compute; random: Random },
  gallery: Gallery,
  reduce: Reducer,
): Promise<InvertedFile> {
  const { starts, size, photos } = gallery.collection;
  const pile = new Pile(size, REDUCED_LENGTH);
  for (const crops of chunk(range(photos.length), READS_AT_ONCE)) {
    const features = await Promise.all(crops.map((crop) => gallery.features(crop)));
    pile.put(starts[crops[0]], reduce(features));
    await gallery.onIndexed?.((READING_SHARE * crops[0]) / photos.length);
  }
  const onAssigned = (share: number) => gallery.onIndexed?.(READING_SHARE + (1 - READING_SHARE) * share);
  return invertedFile(compute, pile, random, probesFor(size), onAssigned);
}
