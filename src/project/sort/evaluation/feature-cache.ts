import { range } from 'd3-array';
import { crc32 } from 'hash-wasm';
import { readVectors, writeMatrix } from '../../../formats/npy.ts';
import { takeRows } from '../../../math/matrix.ts';
import type { FeatureStore } from '../features/feature-store.ts';
import { augmentedViews } from '../features/heads.ts';
import type { Sort } from '../parts.ts';

// Benchmarks keep features between runs, so that a run of the clustering need not wait for the network.

type Files = Record<string, Blob>;

const CHUNK_IMAGES = 4096;

/** Every embedded image's key and features, and those of its augmented views, in files named for recipe and images. */
export async function cacheFiles(parts: Sort<'images' | 'features'>): Promise<Files> {
  const { images, features } = parts;
  const { stores } = await augmentedViews(parts);
  const files: Files = {};
  for (const store of [features.space, ...stores]) {
    if (store.count === 0) continue;
    const embedded = images.inKeyOrder((image) => store.has(image));
    const keys = new Uint8Array(images.keysOf(embedded).buffer);
    const name = `${store.key}.${await crc32(keys)}`;
    files[`${name}.keys`] = new Blob([keys]);
    files[`${name}.npy`] = writeMatrix(await store.features(embedded));
  }
  return files;
}

async function fill(store: FeatureStore, files: Files): Promise<void> {
  for (const name of Object.keys(files)) {
    if (!name.startsWith(`${store.key}.`) || !name.endsWith('.keys')) continue;
    const keys = new BigUint64Array(await files[name].arrayBuffer());
    const wanted = [...keys.keys()].filter((row) => {
      const image = store.images.find(keys[row]);
      return image !== undefined && !store.has(image);
    });
    if (wanted.length === 0) continue;
    const features = await readVectors(files[name.replace(/keys$/, 'npy')]);
    for (const first of range(0, wanted.length, CHUNK_IMAGES)) {
      const rows = wanted.slice(first, first + CHUNK_IMAGES);
      const owners = BigUint64Array.from(rows, (row) => keys[row]);
      await store.add(owners, takeRows(features, rows));
    }
  }
}

/** Embedding will look in these files before it runs the model. */
export function offerCache({ features }: Sort<'features'>, files: Files): void {
  features.useCache((store) => fill(store, files));
}
