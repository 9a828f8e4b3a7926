import { range } from 'd3-array';
import type { Compute } from '../math/compute.ts';
import { descriptorRow, noNeighbours, toMatrix, type Descriptors, type Neighbours } from '../math/neighbours.ts';
import type { Random } from '../math/random.ts';
import type { CodeTable, Simd } from '../math/simd.ts';
import { sortByCell } from '../math/counting-sort.ts';
import { probe, trainProbes, type ProbeModel } from './multi-probe.ts';
import { CODE_WORDS, encode, trainHyperplanes } from './rmmh.ts';
import { exactNeighbours, forEachSlab, sampleDescriptors, type Gallery } from './gallery.ts';

/** Every feature's code, in buckets by its first bits. Plain data, so that it can be posted to workers. */
export interface HashIndex {
  model: ProbeModel;
  codes: Uint32Array<ArrayBuffer>;
  bucketStarts: Uint32Array<ArrayBuffer>;
  /** The feature that each code stands for. */
  features: Uint32Array<ArrayBuffer>;
}

/** Measured against exact search, on other features than the model was fitted to. */
export interface Recall {
  /** The share of the true neighbours that lie in a visited bucket, which is what the target is for. */
  visited: number;
  /** The share that is left after the cut by Hamming distance. */
  returned: number;
}

const BUCKET_SIZE = 128;
const PLANE_SAMPLE = 4096;
const PROBE_SAMPLE = 150;

/** Searches on the calling thread. */
export class HashSearch {
  private readonly table: CodeTable;

  constructor(
    simd: Simd,
    private readonly index: HashIndex,
  ) {
    this.table = simd.codeTable(index.codes, index.bucketStarts);
  }

  /** Only the order is known, so the distances are left at zero. */
  nearest(queries: Descriptors, codes: Uint32Array, k: number): Neighbours {
    const { model, features } = this.index;
    const found = noNeighbours(queries.rows, k);
    for (let i = 0; i < queries.rows; i++) {
      const rows = found.rows.subarray(i * k, (i + 1) * k);
      const code = codes.subarray(CODE_WORDS * i, CODE_WORDS * (i + 1));
      const count = this.table.nearest(code, probe(model, descriptorRow(queries, i)).buckets, k, rows);
      for (let rank = 0; rank < count; rank++) rows[rank] = features[rows[rank]];
    }
    return found;
  }

  release(): void {
    this.table.release();
  }
}

/** Also returns the codes in feature order, which queries need. */
export async function buildHashIndex(
  compute: Compute,
  simd: Simd,
  gallery: Gallery,
  m: number,
  target: number,
  random: Random,
) {
  const total = gallery.collection.size;
  const planes = trainHyperplanes(toMatrix(await sampleDescriptors(gallery, PLANE_SAMPLE, random)), random);
  const byFeature = new Uint32Array(CODE_WORDS * total);
  await forEachSlab(gallery, async (slab, first) =>
    byFeature.set(await encode(compute, planes, slab), CODE_WORDS * first),
  );

  const bits = Math.max(1, Math.round(Math.log2(total / BUCKET_SIZE)));
  const bucketOf = (feature: number) => byFeature[CODE_WORDS * feature] & (2 ** bits - 1);
  const { starts: bucketStarts, order: features } = sortByCell(
    new Int32Array(total).map((_, feature) => bucketOf(feature)),
    2 ** bits,
  );
  const codes = byFeature.map(
    (_, at) => byFeature[CODE_WORDS * features[Math.floor(at / CODE_WORDS)] + (at % CODE_WORDS)],
  );

  const queries = await sampleDescriptors(gallery, 2 * PROBE_SAMPLE, random);
  const exact = await exactNeighbours(compute, gallery, queries, m + 1);
  // The nearest is the query itself.
  const samples = exact.map((found, i) => ({
    query: descriptorRow(queries, i),
    neighbours: found.slice(1).map(({ values }) => values),
  }));
  const model = trainProbes(
    planes,
    bits,
    samples.filter((_, i) => i % 2 === 0),
    target,
  );
  const index: HashIndex = { model, codes, bucketStarts, features };

  const search = new HashSearch(simd, index);
  const { rows } = search.nearest(queries, await encode(compute, planes, queries), m + 1);
  search.release();
  const hits = { visited: 0, returned: 0, total: 0 };
  for (const i of range(1, queries.rows, 2)) {
    const visited = new Set(probe(model, samples[i].query).buckets);
    const returned = new Set(rows.subarray(i * (m + 1), (i + 1) * (m + 1)));
    for (const { feature } of exact[i].slice(1)) {
      if (visited.has(bucketOf(feature))) hits.visited++;
      if (returned.has(feature)) hits.returned++;
      hits.total++;
    }
  }
  const recall: Recall = { visited: hits.visited / hits.total, returned: hits.returned / hits.total };
  return { index, byFeature, recall };
}
