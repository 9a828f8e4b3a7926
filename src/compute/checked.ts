import type { Compute, NearestPoints, Resident, Restrictions } from '../math/compute.ts';
import { matrix, type Matrix } from '../math/matrix.ts';
import { copyMatrix } from '../math/slabs.ts';
import { asPoints, checkK, mergeNeighbours } from '../math/merge-neighbours.ts';

/** What a path implements: it is given every restriction, and at least one query. */
export interface CheckedResident extends Omit<Resident, 'nearest'> {
  nearest(queries: Matrix, k: number, restrictions: Restrictions): Promise<NearestPoints>;
}

type Path = Omit<Compute, 'load'> & { load: (points: Matrix) => Promise<CheckedResident> };

const noAssignment = () => ({ labels: new Int32Array(), distances: new Float32Array() });

const NO_POINTS: CheckedResident = {
  nearest: ({ rows }, k) => Promise.resolve(asPoints(mergeNeighbours([], rows, k))),
  assign: () => Promise.resolve(noAssignment()),
  lloyd: (centroids) => Promise.resolve({ ...noAssignment(), centroids }),
  multiply: (other) => Promise.resolve(matrix(0, other.rows)),
  release() {},
};

function checkShape({ rows, columns, values }: Matrix): void {
  if (values.length !== rows * columns || (rows > 0 && columns === 0)) {
    throw new Error(`${values.length} values do not make ${rows} vectors of length ${columns}.`);
  }
}

/**
 * The part of the contract that both paths share. `load` sees only well-formed matrices with rows, its resident gets
 * its own copy of each argument, and that resident is released once, after its last call has ended.
 */
export function checkedCompute({ load, ...rest }: Path): Compute {
  return {
    ...rest,
    async load(points) {
      checkShape(points);
      const { rows, columns } = points;
      const resident = rows > 0 ? await load(points) : NO_POINTS;
      let released = false;
      let running = 0;

      async function call<T>(argument: Matrix, work: (copy: Matrix) => Promise<T>): Promise<T> {
        if (released) throw new Error('These points have been released.');
        checkShape(argument);
        if (rows > 0 && argument.rows > 0 && argument.columns !== columns) {
          throw new Error(`Vectors of length ${argument.columns} do not fit points of length ${columns}.`);
        }
        running++;
        try {
          return await work(copyMatrix(argument));
        } finally {
          running--;
          if (running === 0 && released) resident.release();
        }
      }

      function checkCentroids(centroids: Matrix): Matrix {
        if (rows > 0 && centroids.rows === 0) throw new Error('Points need at least one centroid.');
        return centroids;
      }

      return {
        assign: (centroids) => call(centroids, (copy) => resident.assign(checkCentroids(copy))),
        lloyd: (centroids, steps) => call(centroids, (copy) => resident.lloyd(checkCentroids(copy), steps)),
        multiply: (other) => call(other, async (copy) => (copy.rows > 0 ? resident.multiply(copy) : matrix(rows, 0))),
        nearest: (queries, k, given = {}) =>
          call(queries, (copy) => {
            checkK(k);
            const { coreDistances, groups, queryCoreDistances, excluded, excludedStarts } = given;
            const searched = copy.rows > 0 ? resident : NO_POINTS;
            return searched.nearest(copy, k, {
              coreDistances: coreDistances?.slice() ?? new Float32Array(rows),
              groups: groups?.slice() ?? new Int32Array(rows),
              queryCoreDistances: queryCoreDistances?.slice() ?? new Float32Array(copy.rows),
              excluded: excluded?.slice() ?? new Int32Array(),
              excludedStarts: excludedStarts?.slice() ?? new Uint32Array(copy.rows + 1),
            });
          }),
        release() {
          if (!released && running === 0) resident.release();
          released = true;
        },
      };
    },
  };
}
