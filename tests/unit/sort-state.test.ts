import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History } from '../../src/project/core/history.ts';
import { Snapshot } from '../../src/project/core/snapshot.ts';
import { SortState, UNSORTED } from '../../src/sorting/state.ts';

const images = (...positions) => Uint32Array.from(positions);
const decision = (...changes) => ({ verb: 'move', clicks: 1, changes });
const start = (cluster, ...members) =>
  decision({ kind: 'create', cluster }, { kind: 'accept', cluster, images: images(...members) });

test('a merge keeps who was seen and what both had rejected, except what either holds', () => {
  const state = new SortState(6, [
    start('a', 0, 1),
    start('b', 2),
    decision({ kind: 'show', cluster: 'a', images: images(0, 2) }, { kind: 'rename', cluster: 'a', name: 'egg' }),
    decision({ kind: 'reject', cluster: 'a', images: images(2, 3) }),
    decision({ kind: 'reject', cluster: 'b', images: images(1, 4) }),
    decision({ kind: 'merge', cluster: 'a', into: 'b' }),
  ]);
  expect([...state.clusters.values()]).toMatchObject([{ id: 'b', number: 2, size: 3, name: 'egg' }]);
  expect([...state.clusters.get('b').rejected].sort()).toEqual([3, 4]);
  expect([...state.seen]).toEqual([1, 0, 0, 0, 0, 0]);
});

test('having been seen in one cluster does not count for another', () => {
  const shown = decision({ kind: 'show', cluster: 'a', images: images(0, 1) });
  expect([...new SortState(2, [start('a', 0, 1), shown, start('b', 1)]).seen]).toEqual([1, 0]);
});

test('the counts always agree with the owners, and no cluster is empty or holds what it rejected', () => {
  const cluster = fc.constantFrom('a', 'b', 'c');
  const some = fc.uniqueArray(fc.nat(11), { minLength: 1 }).map((list) => images(...list));
  const change = fc.oneof(
    fc.record({ kind: fc.constantFrom('accept', 'reject', 'show'), cluster, images: some }),
    fc.record({ kind: fc.constantFrom('merge', 'dissolve'), cluster, into: cluster }),
  );
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      const state = new SortState(12, [start('a', 0, 1), start('b', 2, 3), start('c', 4), decision(...changes)]);
      const owned = (number) => [...state.owners].filter((owner) => owner === number).length;
      expect(state.sorted).toBe(12 - owned(UNSORTED));
      expect([...state.clusters.values()].reduce((sum, { size }) => sum + size, 0)).toBe(state.sorted);
      for (const { number, size, rejected } of state.clusters.values()) {
        expect(size).toBe(owned(number));
        expect(size).toBeGreaterThan(0);
        expect([...state.imagesOf(number)].filter((image) => rejected.has(image))).toEqual([]);
      }
      expect([...state.imagesOf(UNSORTED)].filter((image) => state.seen[image])).toEqual([]);
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('undo and redo in the log behave as two plain stacks do', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('do', 'undo', 'redo'), { maxLength: 40 }), (moves) => {
      const history = new History();
      const stacks = { undo: [], redo: [] };
      moves.forEach((move, time) => {
        if (move === 'do') {
          history.add({ id: `${time}`, ...decision() });
          stacks.undo.push(`${time}`);
          stacks.redo = [];
          return;
        }
        const target = stacks[move].pop();
        expect(history.next(move)?.id).toBe(target);
        if (!target) return;
        history.add({ id: `${time}`, verb: move, target });
        stacks[move === 'undo' ? 'redo' : 'undo'].push(target);
      });
      expect(history.standing().map(({ id }) => id)).toEqual(stacks.undo);
    }),
    { seed: 3 },
  );
});

test('a snapshot gives the state that folding the whole log gives, through undos that reach behind it', () => {
  const fold = (decisions) => new SortState(40, decisions);
  const snapshot = new Snapshot(fold);
  const log = Array.from({ length: 500 }, (_, i) => {
    const cluster = `${i - (i % 5)}`;
    const steps = [
      start(cluster, i % 40, (7 * i) % 40, (11 * i + 1) % 40),
      decision({ kind: 'rename', cluster, name: `name ${i % 3}` }),
      decision({ kind: 'reject', cluster, images: images((i - 2) % 40) }),
      decision({ kind: 'doubt', cluster, images: images(i % 40) }),
      decision({ kind: 'merge', cluster: `${i - 14}`, into: cluster }),
    ];
    return steps[i < 300 ? i % 5 : 3];
  });
  for (const standing of [log, log.slice(0, 499), log.slice(0, 250), log.toSpliced(20, 1), log]) {
    // Asking fills the snapshot's index of labels, which its copies must still find their clusters in.
    void snapshot.follow(standing).labels.all;
    const state = snapshot.stateAfter(standing);
    const whole = fold(standing);
    expect(state.labels.all).toEqual(whole.labels.all);
    const labelsIn = ({ clusters, labels }) => Array.from(clusters.values(), (cluster) => labels.of(cluster));
    expect(labelsIn(state)).toEqual(labelsIn(whole));
    expect(state).toEqual(whole);
    // What happens to one state must not reach the snapshot.
    state.apply(start('later', 0, 1, 2));
  }
});
