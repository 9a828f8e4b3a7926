import { joinColumns, matrix, row, type Matrix } from '../math/matrix.ts';
import type { Network } from './network.ts';
import type { Prepared } from './prepare.ts';
import type { Recipe } from './recipes.ts';

/** One row an image: each network's values, averaged over its views, then the size values. */
export async function embed(
  networks: Pick<Network, 'means'>[],
  recipe: Recipe,
  images: readonly Prepared[],
): Promise<Matrix> {
  const parts: Matrix[] = [];
  for (const [look, { side, outputs, rescale }] of recipe.looks.entries()) {
    const views = images.flatMap((image) => image.views[look]);
    const means = await networks[look].means(views, side, outputs);
    const part = matrix(images.length, means.columns);
    const count = views.length / images.length;
    for (let image = 0; image < images.length; image++) {
      const vector = row(part, image);
      for (let view = 0; view < count; view++) {
        const values = row(means, image * count + view);
        for (let j = 0; j < values.length; j++) vector[j] += values[j] / count;
      }
      rescale(vector);
    }
    parts.push(part);
  }
  const sizes = matrix(images.length, recipe.sizes, Float32Array.from(images.flatMap(({ sizes }) => sizes)));
  const features = joinColumns([...parts, sizes]);
  if (!features.values.every(Number.isFinite)) throw new Error('The model gave values that are not numbers.');
  return features;
}
