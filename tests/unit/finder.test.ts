import fc from 'fast-check';
import { expect, test } from 'vitest';
import { simd } from '../../src/compute/cpu/simd.ts';
import { fitCalibration } from '../../src/matching/calibration.ts';
import { locate, PATCHES } from '../../src/matching/locating.ts';
import { describeEdge, traceEdge } from '../../src/matching/trailing-edge.ts';
import { planeOf } from '../../src/math/plane.ts';
import { seededRandom } from '../../src/math/random.ts';
import { EDGE_POINTS, EDGE_REACH, EDGE_SCALES } from '../../src/math/simd.ts';

test('an animal a tenth as wide as the frame is found wherever it is, from nothing or from a short box', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(4800), fc.nat(3300), async (x0, y0) => {
      const animal = { x0, y0, x1: x0 + 560, y1: y0 + 260 };
      const covered = (from, to, start, end) => Math.max(0, Math.min(to, end) - Math.max(from, start)) / (to - from);
      // A patch scores by how much of it is animal.
      const look = async (window) => {
        const width = window.x1 - window.x0;
        const height = window.y1 - window.y0;
        const dx = width / PATCHES.width / 2;
        const dy = height / PATCHES.height / 2;
        return planeOf(PATCHES.width, PATCHES.height, (u, v) => {
          const x = window.x0 + u * width;
          const y = window.y0 + v * height;
          return 2 * covered(x - dx, x + dx, animal.x0, animal.x1) * covered(y - dy, y + dy, animal.y0, animal.y1) - 1;
        });
      };
      const withoutTip = { ...animal, x1: animal.x1 - 150, rotate: 0 };
      for (const guess of [undefined, withoutTip]) {
        const { box } = await locate({ width: 5472, height: 3648 }, look, guess);
        for (const side of Object.keys(animal)) expect(Math.abs(box[side] - animal[side])).toBeLessThan(40);
      }
    }),
    { seed: 3, numRuns: 40 },
  );
});

test('the kernel aligns edges as a plain dynamic programme does', () => {
  const random = seededRandom(4);
  const edges = Array.from({ length: 11 }, () => new Int8Array(EDGE_POINTS * EDGE_SCALES).map(() => 13 * random() - 6));
  const slip = 20;
  function plainly(a, b) {
    let totals = Array(2 * EDGE_REACH + 1).fill(0);
    for (let point = 0; point < EDGE_POINTS; point++) {
      totals = totals.map((total, shift) => {
        const other = point + shift - EDGE_REACH;
        const scales = other >= 0 && other < EDGE_POINTS ? [0, 1, 2] : [];
        const gain = scales.reduce(
          (sum, scale) => sum + a[scale * EDGE_POINTS + point] * b[scale * EDGE_POINTS + other],
          0,
        );
        return gain + Math.max(total, (totals[shift - 1] ?? -Infinity) - slip, (totals[shift + 1] ?? -Infinity) - slip);
      });
    }
    return Math.max(...totals);
  }
  const table = simd.edgeTable(edges);
  expect([...table.align(edges[2], slip)]).toEqual(edges.map((other) => plainly(edges[2], other)));
  table.release();
});

test('black flukes are told apart by their edges, whatever their tilt and the sea behind', () => {
  function edgeOf(whale, tilt) {
    const random = seededRandom(whale);
    const waves = seededRandom(100 * whale + 50 + 100 * tilt);
    const notches = [[0.5, 0.15], ...Array.from({ length: 80 }, () => [random(), 0.02 * (random() - 0.5)])];
    const top = (u) =>
      notches.reduce((sum, [at, depth]) => sum + depth * Math.exp(-(((u - at) / 0.008) ** 2)), 0.3 + tilt * (u - 0.5));
    const grey = planeOf(768, 384, (u, v) => (v > top(u) ? 25 : 150 + 50 * waves()));
    const colours = new Float32Array(3 * grey.values.length).map((_, at) => grey.values[at % grey.values.length]);
    return describeEdge(
      simd,
      traceEdge(
        simd,
        grey,
        colours,
        planeOf(32, 16, (u, v) => Math.tanh(20 * (v - 0.33))),
      ),
    );
  }
  const whales = [1, 2, 3];
  const table = simd.edgeTable(whales.map((whale) => edgeOf(whale, 0)));
  for (const [i, whale] of whales.entries()) {
    const scores = [...table.align(edgeOf(whale, 0.08), 38)];
    expect(scores[i]).toBeGreaterThan(1.3 * Math.max(...scores.toSpliced(i, 1)));
  }
  table.release();
});

test('probabilities come close to those that the verdicts were drawn from', () => {
  const random = seededRandom(5);
  const truly = (rank) => 1 / (1 + ((rank + 1) / 400) ** 2);
  const probabilityAt = fitCalibration(
    Array.from({ length: 2000 }, (_, rank) => ({ rank, same: random() < truly(rank) })),
    500,
  );
  for (const rank of [50, 400, 1500]) expect(probabilityAt(rank)).toBeCloseTo(truly(rank), 1);
});
