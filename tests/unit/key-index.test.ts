import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeyIndex } from '../../src/storage/key-index.ts';

test('keys are found as a list would find them, through growth and collisions', () =>
  fc.assert(
    fc.property(fc.uniqueArray(fc.bigInt(0n, 4000n), { maxLength: 2500, size: 'max' }), (numbers) => {
      // Only eight different low halves.
      const keys = BigUint64Array.from(numbers, (number) => (number << 32n) | (number % 8n));
      const index = new KeyIndex();
      for (let first = 0; first < keys.length; first += 700) index.add(keys.subarray(first, first + 700));
      expect([...index.positionsOf(BigUint64Array.of(9n, ...keys))]).toEqual([...keys.keys()]);
      expect(index.keysOf(index.inOrder())).toEqual(keys.toSorted());
    }),
    { seed: 1, numRuns: 12 },
  ));
