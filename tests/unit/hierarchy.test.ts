import { agnes } from 'ml-hclust';
import { expect, test } from 'vitest';
import { row } from '../../src/math/matrix.ts';
import { averageLinkage } from '../../src/sorting/linkage.ts';
import { randomMatrix } from '../kernels/reference.ts';
import { toyFiles, toyProject } from './toy-project.ts';

test.each([2, 7, 60])('average linkage of %i points has the heights that ml-hclust gives', (count) => {
  const points = randomMatrix(count, 4, count);
  const heights = (tree) => (tree.children?.length ? [tree.height, ...tree.children.flatMap(heights)] : []);
  const expected = heights(
    agnes(
      Array.from({ length: count }, (_, i) => [...row(points, i)]),
      { method: 'average' },
    ),
  );
  expect(heights(averageLinkage(points)).sort()).toEqual(expected.sort().map((height) => expect.closeTo(height, 4)));
});

/** Clusters 1 and 3 are one kind, and 2 and 4 another. */
async function fourClusters() {
  const toy = await (await toyProject()).drop(toyFiles([60, 60, 10]));
  const ids = [];
  for (const first of [0, 60, 30, 90])
    ids.push(await toy.moveImages({ selected: Array.from({ length: 30 }, (_, i) => first + i), seen: [], clicks: 1 }));
  return { toy, ids };
}

const shape = ({ cluster, name, children }) => cluster?.number ?? `${name}(${children.map(shape).sort()})`;
const labels = async (toy) => (await toy.rows()).filter((_, i) => i % 30 === 0).map((cells) => cells[2]);

test('like lies with like; a branch’s name covers all below it, but no later cluster', async () => {
  const { toy, ids } = await fourClusters();
  expect(shape(await toy.clusterTree())).toBe('((1,3),(2,4))');
  await toy.groupNodes(ids, 'living');
  await toy.groupNodes([ids[0], ids[2]], 'copepod');
  await toy.renameCluster(ids[2], 'side');
  await toy.renameCluster(ids[0], 'copepod');
  await toy.moveImages({ selected: [120], seen: [], clicks: 1 });
  expect(shape(await toy.clusterTree())).toBe('(5,living((2,4),copepod(1,3)))');
  expect(await labels(toy)).toEqual(['living/copepod', 'living/copepod/side', 'living', 'living', '']);
  expect(await toy.overview()).toMatchObject({ unnamed: 1, names: ['copepod', 'living', 'side'] });
});

test('nodes move onto branches and forks, never into themselves, and clearing a name lets a branch go', async () => {
  const { toy, ids } = await fourClusters();
  await toy.groupNodes([ids[0], ids[2]], 'a');
  const branch = toy.project.journal.state.branches.parentOf(ids[0]);
  await expect(toy.moveNodes([branch], [ids[0], ids[2]])).rejects.toThrow(/into itself/);
  await toy.moveNodes([ids[1]], [branch]);
  expect(shape(await (await toy.reload()).clusterTree())).toBe('(4,a((1,3),2))');
  const again = await toyProject(toy.id);
  await again.renameBranch(branch, '');
  expect(shape(await again.clusterTree())).toBe('((1,3),(2,4))');
});

test('duplicates are suggested until merged, kept apart or named differently', async () => {
  const { toy, ids } = await fourClusters();
  const suggested = async () =>
    (await toy.likelyDuplicates()).map((pair) => pair.map(({ number }) => number).join('')).sort();
  expect(await suggested()).toEqual(['13', '24']);
  await toy.keepApart(ids[0], ids[2]);
  expect(await suggested()).toEqual(['24']);
  await toy.renameCluster(ids[1], 'x');
  await toy.renameCluster(ids[3], 'y');
  expect(await suggested()).toEqual([]);
});

test('the tree and the duplicates follow images that change places while every cluster keeps its size', async () => {
  const { toy, ids } = await fourClusters();
  const pairs = async () => (await toy.likelyDuplicates()).map((pair) => pair.map(({ number }) => number).join(''));
  const move = (first, count, into) =>
    toy.moveImages({ selected: Array.from({ length: count }, (_, i) => first + i), seen: [], clicks: 1 }, into);
  expect(shape(await toy.clusterTree())).toBe('((1,3),(2,4))');
  expect((await pairs()).sort()).toEqual(['13', '24']);
  await move(60, 29, ids[2]);
  await move(30, 30, ids[1]);
  await move(89, 1, ids[2]);
  expect(shape(await toy.clusterTree())).toBe('((1,2),(3,4))');
  expect((await pairs()).sort()).toEqual(['12', '34']);
  for (let step = 0; step < 3; step++) await toy.reverse('undo');
  expect(shape(await toy.clusterTree())).toBe('((1,3),(2,4))');
});
