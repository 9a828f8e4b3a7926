import type { Assignment, NearestPoints, Partition, Restrictions } from '../../math/compute.ts';
import { matrix, stackRows, type Matrix } from '../../math/matrix.ts';
import type { CheckedResident } from '../checked.ts';
import { joinAssignments } from '../join-assignments.ts';
import { asPoints, mergeNeighbours } from '../../math/merge-neighbours.ts';
import { Buffers, CHUNK_HEADER_BYTES, type Chunk } from './buffers.ts';
import { fetchAll, workgroups, type Kernels } from './kernels.ts';

/** With few centroids, each one's members are summed in up to this many segments, so that the GPU stays full. */
const MOST_SEGMENTS = 32;
const WANTED_WORKGROUPS = 1024;
/** The most entries that the neighbour lists of one dispatch hold. */
const MOST_LISTED = 2 ** 22;

const bitsOf = (values: Float32Array) => new Int32Array(values.slice().buffer);

/** An array of `RowRestriction` in shaders/nearest-points.wgsl, for the rows of one chunk. */
function rowRestrictions({ coreDistances, groups }: Restrictions, { first, rows }: Chunk): Int32Array<ArrayBuffer> {
  const bits = bitsOf(coreDistances.subarray(first, first + rows));
  const structs = new Int32Array(2 * rows);
  for (let i = 0; i < rows; i++) {
    structs[2 * i] = bits[i];
    structs[2 * i + 1] = groups[first + i];
  }
  return structs;
}

/** An array of `QueryRestriction` in shaders/nearest-points.wgsl. */
function queryRestrictions(
  { queryCoreDistances, excludedStarts }: Restrictions,
  count: number,
): Int32Array<ArrayBuffer> {
  const structs = new Int32Array(3 * count);
  bitsOf(queryCoreDistances).forEach((bits, i) => structs.set([bits, excludedStarts[i], excludedStarts[i + 1]], 3 * i));
  return structs;
}

/** The most rows in a chunk of points, of whatever they are compared with, and of descriptors; and terms in a dispatch. */
export interface Limits {
  points: number;
  others: number;
  descriptors: number;
  terms: number;
}

interface Labelled extends Chunk {
  readonly labels: GPUBuffer;
  readonly distances: GPUBuffer;
}

/** Points on the device. Each kernel runs once for every pair of a chunk of them and a chunk of its argument. */
export class GpuResident implements CheckedResident {
  constructor(
    private readonly device: GPUDevice,
    private readonly kernels: Kernels,
    private readonly buffers: Buffers,
    private readonly points: readonly Chunk[],
    private readonly columns: number,
    private readonly limits: Pick<Limits, 'points' | 'others' | 'terms'>,
  ) {}

  assign(centroids: Matrix): Promise<Assignment> {
    return this.#withUploaded(centroids, async (chunks, scratch) => {
      const points = this.#withLabels(scratch);
      await this.#label(points, chunks);
      return this.#readAssignment(points, scratch);
    });
  }

  lloyd(centroids: Matrix, steps: number): Promise<Partition> {
    const { columns } = centroids;
    return this.#withUploaded(centroids, async (chunks, scratch) => {
      const points = this.#withLabels(scratch);
      const segments = Math.min(MOST_SEGMENTS, Math.ceil(WANTED_WORKGROUPS / workgroups(columns) / chunks[0].rows));
      const totals = chunks.map((chunk) => ({
        ...chunk,
        sums: scratch.create(chunk.rows * segments * columns * 4),
        counts: scratch.create(chunk.rows * segments * 4),
      }));
      await this.#label(points, chunks);
      for (let step = 0; step < steps; step++) {
        for (const { rows, buffer, sums, counts } of totals) {
          this.kernels.clear(sums, counts);
          for (const chunk of points) {
            const bindings = [chunk.buffer, buffer, chunk.labels, sums, counts];
            await this.kernels.run('sumMembers', bindings, chunk.rows * rows * workgroups(columns), [
              workgroups(columns),
              rows,
              segments,
            ]);
          }
          await this.kernels.run('moveCentroids', [buffer, sums, counts], rows * columns, [workgroups(columns), rows]);
        }
        await this.#label(points, chunks);
      }
      const kept = chunks.map(({ buffer }) => this.kernels.keep(scratch, buffer, CHUNK_HEADER_BYTES));
      const [assignment, moved] = await Promise.all([this.#readAssignment(points, scratch), fetchAll(kept)]);
      const parts = moved.map((bytes, i) => matrix(chunks[i].rows, columns, new Float32Array(bytes)));
      return { ...assignment, centroids: stackRows(parts) };
    });
  }

  multiply(other: Matrix): Promise<Matrix> {
    return this.#withUploaded(other, async (chunks, scratch) => {
      const last = this.points.at(-1)!;
      const products = matrix(last.first + last.rows, other.rows);
      const output = scratch.create(this.points[0].rows * chunks[0].rows * 4);
      const blocks = this.points.flatMap((points) => chunks.map((others) => ({ points, others })));
      const kept = [];
      for (const { points, others } of blocks) {
        const size = points.rows * others.rows;
        const bindings = [points.buffer, others.buffer, output];
        await this.kernels.run('multiply', bindings, size * this.columns, [
          workgroups(points.rows),
          workgroups(others.rows),
        ]);
        kept.push(this.kernels.keep(scratch, output, 0, 4 * size));
      }
      // One at a time, or the page would hold all the products twice.
      for (const [place, { points, others }] of blocks.entries()) {
        const { first, rows } = others;
        const block = new Float32Array(await kept[place]());
        if (rows === other.rows) products.values.set(block, points.first * rows);
        else {
          for (let i = 0; i < points.rows; i++) {
            products.values.set(block.subarray(i * rows, (i + 1) * rows), (points.first + i) * other.rows + first);
          }
        }
      }
      return products;
    });
  }

  /** The queries take the points' place in the tile, so that many workgroups run, and their lists stay on the device. */
  nearest(queries: Matrix, k: number, restrictions: Restrictions): Promise<NearestPoints> {
    const { excluded } = restrictions;
    const work = async (chunks: Chunk[], scratch: Buffers) => {
      const byQuery = scratch.fill([k], queryRestrictions(restrictions, queries.rows));
      // A binding cannot be empty.
      const lists = scratch.fill([], excluded.length > 0 ? excluded.slice() : new Int32Array(1));
      const outputs = chunks.map(({ rows }) => scratch.fill([], new Int32Array(2 * k * rows).fill(-1)));
      const sliceRows = 64 * workgroups(this.limits.terms / queries.columns / chunks[0].rows);

      for (const chunk of this.points) {
        const { rows, buffer } = chunk;
        const byRow = scratch.fill([], rowRestrictions(restrictions, chunk));
        for (let start = 0; start < rows; start += sliceRows) {
          const end = Math.min(rows, start + sliceRows);
          const isLast = end === rows && chunk === this.points.at(-1);
          const slice = scratch.fill([], Uint32Array.of(start, end, Number(isLast)));
          for (const [i, asked] of chunks.entries()) {
            const bindings = [asked.buffer, buffer, byRow, byQuery, lists, slice, outputs[i]];
            const terms = asked.rows * Math.min(sliceRows, rows - start) * this.columns;
            await this.kernels.run('nearestPoints', bindings, terms, [workgroups(asked.rows)]);
          }
        }
      }
      const pairs = new Int32Array(2 * k * queries.rows);
      const fetched = await fetchAll(outputs.map((output) => this.kernels.keep(scratch, output)));
      fetched.forEach((bytes, i) => pairs.set(new Int32Array(bytes), 2 * k * chunks[i].first));
      return asPoints(mergeNeighbours([{ first: 0, pairs }], queries.rows, k));
    };
    return this.#withUploaded(queries, work, Math.min(this.limits.points, Math.floor(MOST_LISTED / k)));
  }

  release(): void {
    this.buffers.free();
  }

  /** One operation, with its argument on the device and scratch buffers that last as long as it does. */
  #withUploaded<T>(
    argument: Matrix,
    work: (chunks: Chunk[], scratch: Buffers) => Promise<T>,
    chunkRows = this.limits.others,
  ): Promise<T> {
    return this.kernels.operation(async () => {
      const scratch = new Buffers(this.device);
      try {
        return await work(scratch.upload(argument, chunkRows), scratch);
      } finally {
        scratch.free();
      }
    });
  }

  #withLabels(scratch: Buffers): Labelled[] {
    return this.points.map((chunk) => ({
      ...chunk,
      labels: scratch.create(chunk.rows * 4),
      distances: scratch.create(chunk.rows * 4),
    }));
  }

  async #label(points: Labelled[], centroids: Chunk[]): Promise<void> {
    const kernel = centroids.length === 1 && centroids[0].rows === 1 ? 'measure' : 'assign';
    for (const { rows, buffer, labels, distances } of points) {
      for (const chunk of centroids) {
        await this.kernels.run(kernel, [buffer, chunk.buffer, labels, distances], rows * chunk.rows * this.columns, [
          workgroups(rows),
        ]);
      }
    }
  }

  async #readAssignment(points: Labelled[], scratch: Buffers): Promise<Assignment> {
    const kept = points.map(({ labels, distances }) =>
      [labels, distances].map((own) => this.kernels.keep(scratch, own)),
    );
    const fetched = await Promise.all(kept.map(fetchAll));
    return joinAssignments(
      fetched.map(([labels, distances]) => ({
        labels: new Int32Array(labels),
        distances: new Float32Array(distances),
      })),
    );
  }
}
