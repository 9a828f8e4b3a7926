import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { dot, matrix, row } from '../../src/math/matrix.ts';
import { fitPca, project } from '../../src/math/pca.ts';
import { assertClose, fromRows, multiply, randomMatrix, toRows } from '../kernels/reference.ts';

const compute = inProcessCompute(2);

test('solves a case worked by hand', async () => {
  // (100, 200) plus and minus 10 along (0.6, 0.8), and 5 along (0.8, -0.6).
  const points = fromRows([
    [106, 208],
    [94, 192],
    [104, 197],
    [96, 203],
  ]);
  const pca = await fitPca(compute, points, 5);
  assertClose(pca.mean, [100, 200]);
  assertClose(pca.axes.values, [0.6, 0.8, 0.8, -0.6], 1e-6);
  assertClose(pca.variances, [200 / 3, 50 / 3], 1e-4);
  assertClose((await project(compute, pca, points)).values, [10, 0, -10, 0, 0, 5, 0, -5], 1e-5);
});

test.each([
  ['many points', 2500, 20],
  ['points too wide for a full decomposition', 120, 600],
])('agrees with a singular value decomposition of %s, far from the origin', async (_, rows, columns) => {
  const points = randomMatrix(rows, columns, 1);
  points.values.set(points.values.map((value, at) => 1000 + (value * 10) / Math.sqrt(1 + (at % columns))));
  const svd = new SingularValueDecomposition(new Matrix(toRows(points)).center('column'), { autoTranspose: true });
  const { axes, variances } = await fitPca(compute, points, 8);
  assertClose(
    variances,
    svd.diagonal.slice(0, 8).map((value) => value ** 2 / (rows - 1)),
    1e-4,
  );
  const cosines = toRows(axes).map((axis, c) => Math.abs(dot(axis, svd.rightSingularVectors.getColumn(c))));
  assertClose(cosines, Array(8).fill(1), 1e-5);
});

test.each([
  ['no points', matrix(0, 6), 0],
  ['one point', randomMatrix(1, 6, 3), 0],
  ['equal points', matrix(9, 6, new Float32Array(54).fill(0.3)), 0],
  ['three points', randomMatrix(3, 6, 4), 2],
  ['many points in a plane', multiply(randomMatrix(3000, 2, 5), randomMatrix(6, 2, 6)), 2],
  ['many wide points in a plane', multiply(randomMatrix(3000, 2, 7), randomMatrix(200, 2, 8)), 2],
  ['very wide points in a plane', multiply(randomMatrix(300, 2, 9), randomMatrix(600, 2, 10)), 2],
  ['very wide points that differ in one column', matrix(9, 600, new Float32Array(5400).fill(1, 0, 1)), 1],
])('is zero past the rank of %s', async (_, points, rank) => {
  const pca = await fitPca(compute, points, 4);
  const kept = [0, 1, 2, 3].map((c) => (c < rank ? 1 : 0));
  assertClose(pca.variances.map(Math.sign), kept);
  assertClose(
    kept.map((_, c) => dot(row(pca.axes, c), row(pca.axes, c))),
    kept,
    1e-6,
  );
  const projected = await project(compute, pca, points);
  expect(projected.rows).toBe(points.rows);
  expect(projected.columns).toBe(4);
  expect(projected.values.every(Number.isFinite)).toBe(true);
});

test('keeps a small column beside a very large one', async () => {
  const points = fromRows([
    [1e5, 0],
    [-1e5, 0],
    [0, 1],
    [0, -1],
  ]);
  expect((await fitPca(compute, points, 2)).variances[1]).toBeCloseTo(2 / 3);
});

test('refuses vectors that are not finite', async () => {
  await expect(fitPca(compute, fromRows([[0], [Infinity]]), 1)).rejects.toThrow('finite');
});
