import type { StoreNames } from 'idb';
import * as v from 'valibot';
import { RECIPES } from '../../embedding/recipes.ts';
import { trainedModelSchema } from '../../formats/classifier.ts';
import { descriptorSchema } from '../../formats/descriptor.ts';
import { headSchema } from '../../formats/head.ts';
import { answersSchema, packSchema } from '../../formats/team-files.ts';
import {
  blob,
  box,
  count,
  finite,
  floats,
  keys,
  matrix,
  positions,
  reduction,
  score,
  text,
} from '../../formats/value-schemas.ts';
import { LICENCES } from '../../formats/eml.ts';
import { SOURCE_KINDS } from '../../sorting/record/source-kinds.ts';
import type { DecisionsSchema, ImagesSchema, Settings } from '../schema.ts';
import { facts, LOG_ENTRIES } from './decision-schemas.ts';

// What each store's records may be, in the current format. A new store does not compile until it has a schema here.

export type RecordSchema = [key: v.GenericSchema, value: v.GenericSchema];

const only = v.literal('project');
const textPair = v.strictTuple([text, text]);
const numbered = v.strictTuple([text, count]);
const flag = v.boolean();

const wormsTaxon = v.object({ aphiaId: text, scientificName: text, kingdom: v.optional(text) });

const publication = v.object({
  ...v.entriesFromList(['id', 'title', 'abstract', 'contact', 'email', 'institution', 'identifiedBy', 'country'], text),
  licence: v.picklist(Object.keys(LICENCES)),
  ...wormsTaxon.entries,
});

const sharedSettings = {
  name: text,
  created: finite,
  device: text,
  seed: finite,
  person: v.optional(text),
  stretch: v.optional(v.strictTuple([finite, finite])),
  stretches: v.optional(v.array(v.object({ low: finite, high: finite, depth: v.optional(text) }))),
  lesson: v.optional(count),
  revised: v.optional(count),
  publication: v.optional(v.partial(publication)),
};

const measure = v.object({ column: text, over: v.optional(text), constant: v.optional(score), unit: text });
const perChannel = v.strictTuple([finite, finite, finite]);

const sortSettings = v.object({
  ...sharedSettings,
  kind: v.literal('sort'),
  dimensions: v.pipe(count, v.minValue(1)),
  ...v.partial(
    v.object({
      algorithm: v.picklist(['shrunken', 'partial', 'hdbscan']),
      chosenRecipe: v.picklist([...Object.keys(RECIPES), 'own', 'trained']),
      specimenRecipe: v.literal('specimen-0.2'),
      ownModel: v.object({ name: text, hash: text, side: count, mean: perChannel, deviation: perChannel }),
      trainedModels: v.array(trainedModelSchema),
      hasImportedFeatures: flag,
      hasUntypedSources: flag,
      cleanings: v.map(text, v.object({ footer: count, invert: flag })),
      countColumns: v.object({
        sample: text,
        shape: v.optional(v.picklist(['spheroid', 'sphere'])),
        dilution: v.optional(v.picklist(['divides', 'multiplies'])),
        binning: v.optional(v.picklist(['table', 'broad', 'whole'])),
        ...v.entriesFromList(['volume', 'fraction', 'pixel', 'area', 'major', 'minor'], measure),
      }),
      head: text,
      isPredictionDue: flag,
      clickLearning: flag,
      recognised: v.object({ recipe: v.picklist(Object.keys(RECIPES)), background: perChannel, among: count }),
    }),
  ).entries,
});

const matchOptions = v.object({
  preset: v.picklist(['flukes', 'general']),
  method: v.picklist(['default', 'siftgeo', 'expansion', 'cnn', 'fisher']),
  mask: v.optional(flag),
  learning: v.optional(flag),
  ...v.entriesFromList(['m', 'trials', 'tolerance', 'recall'], v.optional(finite)),
});

const matchSettings = v.object({
  ...sharedSettings,
  kind: v.literal('match'),
  options: matchOptions,
  matching: flag,
  isImproving: v.optional(flag),
  descriptor: v.optional(descriptorSchema),
  offeredDescriptor: v.optional(v.object({ ...descriptorSchema.entries, isTested: v.optional(flag) })),
  learning: v.optional(
    v.object({
      preset: matchOptions.entries.preset,
      surePairs: count,
      test: v.optional(v.object({ marks: count, learned: finite, before: finite })),
    }),
  ),
  findings: v.optional(count),
  pack: v.optional(packSchema),
  wildbookPrefix: v.optional(text),
  wildbookIds: v.optional(v.array(v.tuple([text, v.boolean()]))),
  idPrefix: v.optional(text),
  census: v.optional(
    v.partial(
      v.object({
        occasions: v.array(v.object({ from: text, to: text })),
        quality: finite,
        singles: v.boolean(),
        view: text,
        compared: v.array(text),
      }),
    ),
  ),
});

export const settingsSchema = v.pipe(
  v.variant('kind', [sortSettings, matchSettings]),
  v.check((settings) => settings.kind === 'match' || settings.chosenRecipe !== 'own' || !!settings.ownModel),
  v.check(
    (settings) => settings.kind === 'match' || settings.chosenRecipe !== 'trained' || !!settings.trainedModels?.length,
  ),
);

const droppedFile = v.object({
  source: text,
  path: text,
  sourceKind: v.picklist(SOURCE_KINDS),
  step: text,
  validated: v.array(text),
});

export const decisionRecords = (kind: Settings['kind']): Record<StoreNames<DecisionsSchema>, RecordSchema> => ({
  writer: [text, v.unknown()],
  settings: [only, settingsSchema],
  tally: [v.picklist(['project', 'backup']), v.object({ at: finite, done: v.optional(count) })],
  proposals: [text, v.object({ ...answersSchema.entries, dropped: v.optional(droppedFile) })],
  log: [v.strictTuple([count, text]), LOG_ENTRIES[kind]],
});

const origin = {
  source: text,
  path: text,
  id: v.optional(text),
  qualifiedId: v.optional(text),
  facts: v.optional(facts),
};

const bundleIndex = v.pipe(
  v.object({
    keys,
    widths: positions,
    heights: positions,
    ends: positions,
    previews: v.instance(Uint8Array),
    source: text,
    hashes: v.optional(keys),
  }),
  v.check((index) => {
    const lists = [index.widths, index.heights, index.previews, index.hashes ?? index.keys];
    const images = index.keys.length;
    return images > 0 && index.ends.length === 2 * images && lists.every(({ length }) => length === images);
  }),
);

const join = v.optional(v.picklist(['id', 'file']));

const pendingImport = v.object({
  id: text,
  source: text,
  done: count,
  total: count,
  prefix: text,
  options: v.optional(v.record(text, v.optional(text))),
});

const attachment = v.object({
  kind: v.picklist(['table', 'features', 'tree']),
  source: text,
  files: v.pipe(v.array(v.object({ path: text, blob, encoding: v.optional(text), join })), v.nonEmpty()),
  missing: v.optional(v.array(textPair)),
  withImages: v.optional(v.boolean()),
  among: v.optional(count),
  version: v.optional(count),
});

const fileReport = v.object({
  source: text,
  path: text,
  counts: v.optional(v.object(v.entriesFromList(['used', 'unchanged', 'waiting', 'left out'], count))),
  joinedBy: v.optional(v.array(text)),
  note: v.optional(text),
  isDismissed: v.optional(flag),
});

const unusedRow = v.object({
  sheet: text,
  line: count,
  name: text,
  outcome: v.picklist(['unchanged', 'waiting', 'left out']),
  reason: text,
});

const roundScores = v.record(text, score);

const comparison = v.object({
  images: count,
  recipe: text,
  features: v.array(v.object({ recipe: text, scores: v.array(v.object({ dimensions: count, f1: score })) })),
  clusterers: v.array(v.object({ name: text, scores: roundScores, curve: v.array(roundScores) })),
  heads: v.optional(v.array(v.object({ name: text, f1: roundScores, scores: roundScores }))),
});

const finding = v.object({
  box,
  mask: v.object({ width: count, height: count, values: floats }),
  facing: v.optional(v.picklist([-1, 1])),
});
const layoutAxis = v.object({ direction: floats, typical: finite });
const probe = v.object({ weights: floats, bias: score });

const localFeatures = v.object({
  width: finite,
  height: finite,
  frames: floats,
  descriptors: v.pipe(
    v.object({ rows: count, columns: count, values: v.instance(Int8Array) }),
    v.check(({ rows, columns, values }) => rows * columns === values.length),
  ),
});

const posedFeatures = v.object({
  ...v.pick(localFeatures, ['frames', 'descriptors']).entries,
  pose: v.object({ turns: count, halves: v.pipe(v.array(v.array(finite)), v.length(2)) }),
});

const search = v.pipe(
  v.object({ among: text, size: count, others: v.array(text), scores: floats }),
  v.check(({ others, scores }) => others.length === scores.length),
);

export const IMAGE_RECORDS: Record<StoreNames<ImagesSchema>, RecordSchema> = {
  writer: [text, v.unknown()],
  packs: [count, blob],
  index: [count, bundleIndex],
  origins: [count, v.array(v.object(origin))],
  copies: [textPair, v.object({ ...origin, key: v.bigint(), among: v.optional(count) })],
  skipped: [textPair, v.object({ ...origin, reason: text })],
  imports: [text, pendingImport],
  archives: [text, blob],
  details: [text, blob],
  truth: [only, v.map(text, text)],
  attachments: [textPair, attachment],
  reports: [textPair, fileReport],
  reportDetails: [textPair, v.object({ problems: v.array(text), unused: v.array(unusedRow) })],
  rows: [count, text],
  columns: [numbered, text],
  taxa: [
    only,
    v.map(
      text,
      v.object({
        name: text,
        ids: v.array(text),
        aphiaIds: v.optional(v.array(text)),
        lineage: v.optional(v.array(text)),
        worms: v.optional(wormsTaxon),
      }),
    ),
  ],
  models: [text, blob],
  heads: [text, headSchema],
  classifiers: [v.picklist(['earlier', 'own']), blob],
  checkpoints: [text, v.never()],
  embedded: [numbered, keys],
  features: [numbered, matrix],
  reduced: [numbered, matrix],
  reductions: [text, v.object({ reduction, among: count, dimensions: count })],
  candidates: [text, v.array(v.object({ images: positions, into: v.optional(text), hint: v.optional(text) }))],
  comparisons: [v.literal('latest'), comparison],
  rankings: [text, positions],
  finder: [
    only,
    v.object({
      teacher: probe,
      student: probe,
      fillsFrame: flag,
      layout: v.optional(v.object({ ...layoutAxis.entries, asymmetry: v.optional(layoutAxis) })),
      corrections: count,
      photos: count,
    }),
  ],
  findings: [
    text,
    v.object({
      ...finding.entries,
      animals: v.optional(v.array(finding)),
      by: v.optional(v.picklist(['student', 'rechecked'])),
      isMatched: v.optional(flag),
    }),
  ],
  sharpness: [text, finite],
  localFeatures: [
    textPair,
    v.object({
      ...localFeatures.entries,
      spread: v.optional(localFeatures),
      posed: v.optional(v.array(posedFeatures)),
    }),
  ],
  searches: [textPair, search],
  runs: [text, v.object({ options: matchOptions, seconds: finite, tried: count, passed: count })],
};
