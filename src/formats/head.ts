import * as v from 'valibot';
import type { Head } from '../sorting/learning/head.ts';

const FORMAT = 'baleen-head-1';
const LARGEST_BYTES = 100e6;

const number = v.pipe(v.number(), v.finite());
const floats = v.pipe(
  v.array(number),
  v.transform((values) => Float32Array.from(values)),
);
const matrix = v.pipe(
  v.object({ rows: number, columns: number, values: floats }),
  v.check(({ rows, columns, values }) => rows * columns === values.length && rows > 0),
);

const HeadFile = v.pipe(
  v.object({
    format: v.literal(FORMAT),
    id: v.string(),
    featureKey: v.string(),
    learned: v.picklist(['unsupervised', 'supervised']),
    projection: v.picklist(['pca', 'single', 'multi']),
    images: number,
    input: v.object({
      pca: v.object({ mean: floats, axes: matrix, variances: floats }),
      whiten: v.boolean(),
      sizes: v.array(v.object({ mean: number, deviation: number })),
    }),
    layers: v.pipe(v.array(v.object({ weights: matrix, bias: floats })), v.nonEmpty()),
  }),
  v.check(({ input: { pca, sizes }, layers }) =>
    layers.every(
      ({ weights, bias }, depth) =>
        weights.rows === bias.length &&
        weights.columns === (layers[depth - 1]?.bias.length ?? pca.axes.rows + sizes.length),
    ),
  ),
);

export function writeHead(head: Head): Blob {
  // Nine digits give back the very same float32.
  const plain = (_: string, value: unknown) =>
    value instanceof Float32Array ? Array.from(value, (float) => Number(float.toPrecision(9))) : value;
  return new Blob([JSON.stringify({ format: FORMAT, ...head }, plain)], { type: 'application/json' });
}

export async function readHead(file: Blob): Promise<Head> {
  try {
    if (file.size > LARGEST_BYTES) throw new Error('Too large');
    return v.parse(HeadFile, JSON.parse(await file.text()));
  } catch (cause) {
    throw new Error('That is not a head saved by Baleen, or it is damaged.', { cause });
  }
}
