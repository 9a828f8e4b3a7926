import { featureKey } from '../../embedding/recipes.ts';
import { readVectors, writeMatrix } from '../../formats/npy.ts';
import { takeRows } from '../../math/matrix.ts';
import type { Files } from './inspection.ts';
import type { SortProject } from './sort-project.ts';

/** Every embedded image's key and features, in files named for the recipe. */
export async function cacheFiles({ images, space }: SortProject): Promise<Files> {
  const embedded = images.inKeyOrder((image) => space.has(image));
  const name = featureKey(space.recipe);
  return {
    [`${name}.keys`]: new Blob([images.keysOf(embedded)]),
    [`${name}.npy`]: writeMatrix(await space.features(embedded)),
  };
}

const CACHE_CHUNK = 4096;

/** Embedding will look in these files before it runs the model. */
export function offerCache(project: SortProject, files: Files): void {
  project.cache = files;
}

export async function adoptCache({ images, space, cache: files }: SortProject): Promise<void> {
  const name = featureKey(space.recipe);
  if (!files[`${name}.keys`]) return;
  const keys = new BigUint64Array(await files[`${name}.keys`].arrayBuffer());
  const features = await readVectors(files[`${name}.npy`]);
  const wanted = [...keys.keys()].filter((i) => {
    const image = images.find(keys[i]);
    return image !== undefined && !space.has(image);
  });
  while (wanted.length > 0) {
    const rows = wanted.splice(0, CACHE_CHUNK);
    await space.add(
      BigUint64Array.from(rows, (i) => keys[i]),
      takeRows(features, rows),
    );
  }
}
