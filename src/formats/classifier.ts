import { sum } from 'd3-array';
import * as v from 'valibot';
import type { Classifier } from '../sorting/classifier/classifier.ts';
import { areLayersSound, layersSchema } from './head.ts';
import { blob, count, finite, reduction, text } from './value-schemas.ts';
import { writeZip, type ZipInput } from './zip-writer.ts';
import { zipEntries } from './zip.ts';

// A zip of one JSON file. Every array and Blob in the classifier is an entry of its own, which the JSON names.

const FORMAT = 'baleen-classifier';
const VERSION = 1;
const MANIFEST = 'classifier.json';
const LARGEST_BYTES = 500e6;
const LONGEST_NAME = 200;

const ARRAYS = { Int8Array, Int32Array, Float32Array, BigUint64Array };

const entrySchema = v.strictObject({
  entry: text,
  type: v.picklist(['Blob', 'Int8Array', 'Int32Array', 'Float32Array', 'BigUint64Array']),
});
const share = v.optional(v.pipe(finite, v.minValue(0), v.maxValue(1)));
const name = v.pipe(text, v.trim(), v.nonEmpty(), v.maxLength(LONGEST_NAME));
const outsideId = v.optional(v.pipe(text, v.digits()));
const flag = v.optional(v.boolean());

const memorySchema = v.pipe(
  v.object({
    inputs: v.object({
      rows: count,
      columns: count,
      values: v.custom<Int8Array<ArrayBuffer>>((values) => values instanceof Int8Array),
    }),
    labels: v.instance(Int32Array),
    keys: v.custom<BigUint64Array<ArrayBuffer>>((keys) => keys instanceof BigUint64Array),
  }),
  v.check(({ inputs, labels, keys }) => inputs.rows === labels.length && inputs.rows === keys.length),
  v.check(({ inputs }) => inputs.rows * inputs.columns === inputs.values.length),
);

export const trainedModelSchema = v.object({
  hash: v.pipe(text, v.regex(/^[0-9a-f]{16}$/)),
  base: v.picklist(['specimen', 'photo']),
  learned: v.picklist(['unsupervised', 'supervised']),
  projection: v.picklist(['pca', 'single', 'multi']),
  images: count,
  epochs: count,
});

const classifierSchema = v.pipe(
  v.object({
    id: v.pipe(text, v.regex(/^[\w-]{1,64}$/)),
    name: text,
    featureKey: text,
    network: v.optional(v.object({ model: trainedModelSchema, file: blob })),
    input: reduction,
    layers: layersSchema,
    memory: memorySchema,
    familiarity: v.optional(v.object({ strangeness: finite, distance: finite })),
    checked: count,
    accuracy: share,
    scores: v.array(v.object({ precision: share, recall: share })),
    labels: v.array(
      v.object({
        names: v.pipe(v.array(name), v.nonEmpty()),
        images: v.pipe(count, v.minValue(1)),
        examples: v.array(blob),
      }),
    ),
    details: v.array(
      v.object({
        label: text,
        details: v.object({ ecotaxaId: outsideId, aphiaId: outsideId, isLiving: flag, isCarried: flag }),
      }),
    ),
    lineages: v.array(v.object({ name: text, lineage: v.array(text) })),
  }),
  v.check(({ input, layers }) => areLayersSound(input, layers)),
  v.check(
    ({ layers, labels, scores }) => layers.at(-1).bias.length === labels.length && scores.length === labels.length,
  ),
  v.check(({ layers, memory }) => memory.inputs.columns === layers[0].weights.columns),
  v.check(({ labels, memory }) => memory.labels.every((label) => label >= 0 && label < labels.length)),
  v.check(({ labels, memory }) => new Set(memory.labels).size === labels.length),
);

export function writeClassifier(classifier: Classifier): Promise<Blob> {
  const entries: ZipInput[] = [];
  function setAside(_: string, value: unknown): unknown {
    if (!(value instanceof Blob) && !ArrayBuffer.isView(value)) return value;
    const entry = `${entries.length + 1}.bin`;
    entries.push({ name: entry, input: new Blob([value as BlobPart]) });
    return { entry, type: value instanceof Blob ? 'Blob' : value.constructor.name };
  }
  const manifest = JSON.stringify({ format: FORMAT, version: VERSION, ...classifier }, setAside);
  return writeZip([{ name: MANIFEST, input: manifest }, ...entries]);
}

function revive(type: keyof typeof ARRAYS | 'Blob', bytes?: Uint8Array<ArrayBuffer>) {
  if (!bytes) throw new Error('An entry is missing.');
  if (type === 'Blob') return new Blob([bytes]);
  const values = new ARRAYS[type](bytes.slice().buffer);
  if (values instanceof Float32Array && !values.every(Number.isFinite)) throw new Error('A number is not finite.');
  return values;
}

async function unpackClassifier(file: Blob) {
  const listed = await zipEntries(file);
  const manifest = listed.find(({ path }) => path === MANIFEST);
  // Another kind of zip may be large, so it is refused before any of it is read.
  if (!manifest || sum(listed, ({ size }) => size) > LARGEST_BYTES)
    throw new Error('It has no manifest, or is too large.');
  const entries = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const entry of listed) entries.set(entry.path, await entry.read());
  const content: unknown = JSON.parse(new TextDecoder().decode(entries.get(MANIFEST)), (_, value: unknown) =>
    v.is(entrySchema, value) ? revive(value.type, entries.get(value.entry)) : value,
  );
  return v.parse(v.looseObject({ format: v.literal(FORMAT), version: count }), content);
}

function refuse(cause: unknown): never {
  throw new Error('That is not a classifier saved by Baleen, or it is damaged.', { cause });
}

export async function readClassifier(file: Blob): Promise<Classifier> {
  const content = await unpackClassifier(file).catch(refuse);
  if (content.version > VERSION) throw new Error('A newer Baleen saved this classifier. Update Baleen to use it.');
  const { success, output, issues } = v.safeParse(classifierSchema, content);
  return success ? output : refuse(issues);
}
