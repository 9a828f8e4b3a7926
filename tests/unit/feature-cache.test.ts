import { expect, test } from 'vitest';
import { toyFiles, toyProject } from './toy-project.ts';

test('two sets share one cache, and only images in neither are embedded', async () => {
  const cache = {};
  for (const first of [0, 100])
    Object.assign(cache, await (await (await toyProject()).drop(toyFiles([10, 10], first))).benchmark('cacheFiles'));

  const files = { ...toyFiles([10, 13]), ...toyFiles([10, 10], 100) };
  const [cached, fresh] = [await toyProject(), await toyProject()];
  await cached.benchmark('offerCache', cache);
  for (const toy of [cached, fresh]) await toy.drop(files);
  expect(cached.machine.embedded).toBe(3);
  expect(fresh.machine.embedded).toBe(43);
  const all = fresh.project.images.inKeyOrder();
  expect(await cached.project.features.space.features(all)).toEqual(await fresh.project.features.space.features(all));
});
