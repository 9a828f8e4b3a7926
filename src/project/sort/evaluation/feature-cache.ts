import { crc32 } from 'hash-wasm';
import { readVectors, writeMatrix } from '../../../formats/npy.ts';
import { takeRows } from '../../../math/matrix.ts';
import type { FeatureStore } from './feature-store.ts';
import { augmentedViews } from './heads.ts';
import type { Files } from '../evaluation/benchmark-commands.ts';
import type { SortProject } from '../sort-project.ts';

/** Every embedded image's key and features, and those of its augmented views, in files named for recipe and images. */
export async function cacheFiles(project: SortProject): Promise<Files> {
  const { images, space } = project;
  const files: Files = {};
  for (const store of [space, ...(await augmentedViews(project)).stores]) {
    if (store.count === 0) continue;
    const embedded = images.inKeyOrder((image) => store.has(image));
    const keys = new Uint8Array(images.keysOf(embedded).buffer);
    const name = `${store.key}.${await crc32(keys)}`;
    files[`${name}.keys`] = new Blob([keys]);
    files[`${name}.npy`] = writeMatrix(await store.features(embedded));
  }
  return files;
}

const CACHE_CHUNK = 4096;

/** Embedding will look in these files before it runs the model. */
export function offerCache(project: SortProject, files: Files): void {
  project.cache = files;
}

export async function adoptCache({ images, cache: files }: SortProject, store: FeatureStore): Promise<void> {
  for (const name of Object.keys(files)) {
    if (!name.startsWith(`${store.key}.`) || !name.endsWith('.keys')) continue;
    const keys = new BigUint64Array(await files[name].arrayBuffer());
    const wanted = [...keys.keys()].filter((i) => {
      const image = images.find(keys[i]);
      return image !== undefined && !store.has(image);
    });
    if (wanted.length === 0) continue;
    const features = await readVectors(files[name.replace(/keys$/, 'npy')]);
    while (wanted.length > 0) {
      const rows = wanted.splice(0, CACHE_CHUNK);
      await store.add(
        BigUint64Array.from(rows, (i) => keys[i]),
        takeRows(features, rows),
      );
    }
  }
}
