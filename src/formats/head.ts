import * as v from 'valibot';
import type { Head } from '../sorting/learning/head.ts';
import type { Layer } from '../sorting/learning/layers.ts';
import type { Reduction } from '../sorting/reduction.ts';
import { count, floats, matrix, reduction, text } from './value-schemas.ts';

const FORMAT = 'baleen-head-1';
const LARGEST_BYTES = 100e6;

const finiteFloats = v.pipe(
  floats,
  v.check((values) => values.every(Number.isFinite)),
);

export const layersSchema = v.pipe(v.array(v.object({ weights: matrix, bias: floats })), v.nonEmpty());

/** Whether each layer takes what the one before it, or the reduction, gives. */
export function areLayersSound({ pca, sizes }: Reduction, layers: Layer[]): boolean {
  return layers.every(
    ({ weights, bias }, depth) =>
      weights.rows > 0 &&
      weights.rows === bias.length &&
      weights.columns === (layers[depth - 1]?.bias.length ?? pca.axes.rows + sizes.length),
  );
}

/** A head whose parts fit each other. Whether it fits a project's features is for the project to check. */
export const headSchema = v.pipe(
  v.object({
    id: text,
    featureKey: text,
    learned: v.picklist(['unsupervised', 'supervised']),
    projection: v.picklist(['pca', 'single', 'multi']),
    images: count,
    input: reduction,
    layers: layersSchema,
  }),
  v.check(({ input, layers }) => areLayersSound(input, layers)),
);

/** The file holds each Float32Array as a list of numbers. */
function reviveFloats(name: string, value: unknown): unknown {
  if (!Array.isArray(value) || !['mean', 'variances', 'values', 'bias'].includes(name)) return value;
  return v.parse(finiteFloats, Float32Array.from(v.parse(v.array(v.number()), value)));
}

export function writeHead(head: Head): Blob {
  // Nine digits give back the very same float32.
  const plain = (_: string, value: unknown) =>
    value instanceof Float32Array ? Array.from(value, (float) => Number(float.toPrecision(9))) : value;
  return new Blob([JSON.stringify({ format: FORMAT, ...head }, plain)], { type: 'application/json' });
}

export async function readHead(file: Blob): Promise<Head> {
  try {
    if (file.size > LARGEST_BYTES) throw new Error('Too large');
    const content: unknown = JSON.parse(await file.text(), reviveFloats);
    v.assert(v.object({ format: v.literal(FORMAT) }), content);
    return v.parse(headSchema, content);
  } catch (cause) {
    throw new Error('That is not a head saved by Baleen, or it is damaged.', { cause });
  }
}

/** Whether it begins as a head's file does. */
export async function isHeadFile(file: Blob): Promise<boolean> {
  return (await file.slice(0, 100).text()).includes(`"${FORMAT}"`);
}
