import * as v from 'valibot';
import type { Classifier } from '../sorting/classifier/classifier.ts';
import { areLayersSound, layersSchema } from './head.ts';
import { readPacked, writePacked } from './packed.ts';
import { blob, count, finite, reduction, text } from './value-schemas.ts';

const LONGEST_NAME = 200;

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
        details: v.object({
          ecotaxaId: outsideId,
          aphiaId: outsideId,
          isLiving: flag,
          isCarried: flag,
          formerName: v.optional(v.string()),
        }),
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

const KIND = { name: 'classifier', version: 1, schema: classifierSchema };

export const writeClassifier = (classifier: Classifier): Promise<Blob> => writePacked(KIND, classifier);

export const readClassifier = (file: Blob): Promise<Classifier> => readPacked(KIND, file);
