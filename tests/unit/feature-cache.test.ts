import { expect, test } from 'vitest';
import { toyFiles, toyProject } from './toy-project.ts';

test('two sets share one cache, and only images in neither are embedded', async () => {
  const cache = {};
  for (const first of [0, 100])
    Object.assign(cache, await (await (await toyProject()).drop(toyFiles([10, 10], first))).cacheFiles());

  const files = { ...toyFiles([10, 13]), ...toyFiles([10, 10], 100) };
  const [cached, fresh] = [await toyProject(), await toyProject()];
  await cached.offerCache(cache);
  for (const toy of [cached, fresh]) await toy.drop(files);
  expect([cached.machine.embedded, fresh.machine.embedded]).toEqual([3, 43]);
  const all = fresh.project.images.inKeyOrder();
  expect(await cached.project.space.features(all)).toEqual(await fresh.project.space.features(all));
});
