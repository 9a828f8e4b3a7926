import { groups } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generateDecisions } from '../../src/project/sort/evaluation/generated-decisions.ts';
import { SortState } from '../../src/sorting/state.ts';
import { BundleBlobs } from '../../src/storage/bundle-blobs.ts';
import { toyFiles, toyProject } from './toy-project.ts';

test('the index of labels is right after every change, however the clusters are made, named and placed', () => {
  const step = fc.tuple(
    fc.constantFrom('create', 'rename', 'place', 'branch', 'merge'),
    fc.nat(1),
    fc.constantFrom('', 'a', 'b', 'a/b'),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
      const state = new SortState(30);
      let made = 0;
      for (const [kind, back, name] of steps) {
        if (kind === 'create') made++;
        const cluster = `${kind === 'create' ? made : made - back}`;
        const changes = {
          create: [
            { kind, cluster },
            { kind: 'accept', cluster, images: Uint32Array.of(made - 1) },
          ],
          rename: [{ kind, cluster, name }],
          place: [{ kind, node: cluster, parent: name ? 'branch' : undefined }],
          branch: [{ kind, branch: 'branch', name }],
          merge: [{ kind, cluster, into: '1' }],
        }[kind];
        state.apply({ verb: 'move', clicks: 1, changes });
        const clusters = [...state.clusters.values()];
        const labelOf = (cluster) => state.branches.labelOf(cluster);
        expect(clusters.map((cluster) => state.labels.of(cluster))).toEqual(clusters.map(labelOf));
        const listed = state.labels.all.map((label) => [label, state.labels.clustersOf(label)]);
        expect(listed).toEqual(groups(clusters.filter(labelOf), labelOf));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('decisions that were stored together are undone one by one, and open as they were made', async () => {
  const toy = await (await toyProject()).drop(toyFiles([300, 300]));
  await generateDecisions(toy.project, 253, 5);
  expect(toy.project.journal.history.standing()).toHaveLength(253);
  await toy.reverse('undo');
  expect(toy.project.journal.history.standing()).toHaveLength(252);
  const rows = await toy.rows();
  expect(rows.filter((row) => row[2]).length).toBeGreaterThan(300);
  expect(await (await toy.reload()).rows()).toEqual(rows);
});

test('bundles that are asked for together share one read, and a failed read is tried again', async () => {
  const reads = [];
  async function getMany(_, numbers) {
    if (reads.push(numbers) === 1) throw new Error('Cut');
    return numbers.map((number) => (number < 3 ? `bundle ${number}` : undefined));
  }
  const blobs = new BundleBlobs({ getMany }, { length: 4 });
  await expect(blobs.get(2)).rejects.toThrow('Cut');
  expect(await Promise.all([2, 0, 2].map((number) => blobs.get(number)))).toEqual(['bundle 2', 'bundle 0', 'bundle 2']);
  await blobs.get(0);
  await expect(blobs.get(3)).rejects.toThrow(/lost/);
  expect(reads).toEqual([[2], [2, 0], [3]]);
});
