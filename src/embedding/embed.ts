import type { Framed } from '../images/views.ts';
import { matrix, row, type Matrix } from '../math/matrix.ts';
import type { Network } from './network.ts';
import type { Recipe } from './recipes.ts';

/** One row an image: the network's values, averaged over its views, then its size values. */
export async function embed(network: Network, recipe: Recipe, images: readonly Framed[]): Promise<Matrix> {
  const views = images.flatMap((image) => image.views);
  const means = await network.means(views, recipe.side, recipe.stages);
  const features = matrix(images.length, means.columns + recipe.sizes);
  const count = views.length / images.length;
  images.forEach(({ sizes }, image) => {
    const vector = row(features, image);
    for (let view = 0; view < count; view++) {
      row(means, image * count + view).forEach((value, column) => (vector[column] += value / count));
    }
    recipe.rescale(vector.subarray(0, means.columns));
    vector.set(sizes, means.columns);
  });
  if (!features.values.every(Number.isFinite)) throw new Error('The model gave values that are not numbers.');
  return features;
}
