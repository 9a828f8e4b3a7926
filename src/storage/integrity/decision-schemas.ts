import * as v from 'valibot';
import type { MatchChange, MatchDecision } from '../../matching/decisions.ts';
import type { Change, Verb } from '../../sorting/decisions.ts';
import { SOURCE_KINDS } from '../../sorting/record/source-kinds.ts';
import { box, count, finite, floats, keys, text } from '../../formats/value-schemas.ts';

// What an entry of the decision log may be. The tables are keyed by the code's own types, so a new kind of change
// does not compile until it has a schema here.

type Shapes<Kind extends string> = Record<Kind, v.ObjectEntries>;

const optionalText = v.optional(text);

const bookmark = v.object({
  ranking: text,
  search: v.object({
    pages: count,
    pageSize: count,
    low: finite,
    high: finite,
    page: finite,
    stride: finite,
    stepwise: v.boolean(),
    trimmed: v.array(finite),
  }),
  added: count,
  passes: count,
});

const labelDetails = v.partial(
  v.object({
    ecotaxaId: text,
    aphiaId: text,
    scientificName: text,
    kingdom: text,
    isLiving: v.boolean(),
    isCarried: v.boolean(),
    formerName: text,
  }),
);

const sampleDetails = v.partial(
  v.object({
    group: v.nullable(text),
    date: v.nullable(text),
    latitude: v.nullable(finite),
    longitude: v.nullable(finite),
    minDepth: v.nullable(finite),
    maxDepth: v.nullable(finite),
    volume: v.nullable(finite),
    subsample: v.nullable(finite),
  }),
);

const tabledSample = v.object({
  name: text,
  source: optionalText,
  details: sampleDetails,
  isImaged: v.optional(v.boolean()),
  bins: v.optional(v.array(v.object({ minDepth: finite, maxDepth: finite, volume: finite }))),
});

const SORT_CHANGES: Shapes<Change['kind']> = {
  branch: { branch: text, name: text },
  place: { node: text, parent: optionalText },
  unbranch: { branch: text },
  describe: { label: text, details: v.optional(labelDetails), from: optionalText },
  sample: { samples: v.array(text), details: sampleDetails },
  tabulate: { samples: v.array(tabledSample) },
  hold: { holder: text },
  unhold: { holder: text },
  unpredict: {},
  predict: { bearer: text, images: keys, scores: floats, isFamiliar: v.boolean() },
  audit: { images: keys, truth: optionalText },
  confirm: { images: keys },
  overrule: { images: keys, label: text },
  apart: { cluster: text, other: text },
  propose: { round: text, size: v.optional(count) },
  settle: { candidate: text },
  skip: { candidate: text },
  create: { cluster: text },
  accept: { cluster: text, images: keys },
  reject: { cluster: text, images: keys },
  doubt: { cluster: text, images: keys },
  show: { cluster: text, images: keys },
  rest: { cluster: text },
  rename: { cluster: text, name: text },
  flag: { cluster: text, flagged: v.boolean() },
  merge: { cluster: text, into: text },
  dissolve: { cluster: text },
  bookmark: { cluster: text, bookmark: v.optional(bookmark) },
  finish: { cluster: text, among: count },
};

const SORT_VERBS: Verb[] = [
  'cluster',
  'suggest',
  'predict',
  'unpredict',
  'arrange',
  'apart',
  'audit',
  'review',
  'approve',
  'skip',
  'dismiss',
  'grow',
  'create',
  'move',
  'remove',
  'rename',
  'flag',
  'merge',
  'dissolve',
  'adopt',
  'table',
  'label',
  'relabel',
  'describe',
  'sample',
  'settle',
  'reset',
];

const photo = v.pipe(text, v.regex(/^[0-9a-f]{1,16}$/));
const crop = v.pipe(text, v.regex(/^[0-9a-f]{1,16}(~.+)?$/));

export const facts = v.partial(
  v.object({ date: text, time: text, second: finite, place: text, latitude: finite, longitude: finite, credit: text }),
);

const texts = v.array(text);
const columns = v.record(text, text);

const entryFields = v.partial(
  v.object({
    id: text,
    formerIds: texts,
    known: texts,
    mergedInto: text,
    overruled: texts,
    name: text,
    sex: v.picklist(['female', 'male', '']),
    notes: text,
    birthYear: text,
    status: v.picklist(['alive', 'dead', 'missing', '']),
    mother: text,
    best: text,
    columns,
  }),
);

const MATCH_CHANGES: Shapes<MatchChange['kind']> = {
  crops: { photo, crops: v.array(v.object({ id: crop, box })) },
  seen: { photo, crops: v.array(v.object({ id: crop, box })) },
  aside: { photo, aside: v.boolean() },
  verdict: {
    a: crop,
    b: crop,
    verdict: v.picklist(['same', 'different', 'unsure']),
    by: optionalText,
    note: optionalText,
  },
  individual: { key: text, fields: entryFields },
  assign: { crop, to: v.optional(v.object({ individual: text, isDirect: v.boolean() })) },
  columns: { crop, columns },
  grade: {
    crop,
    grades: v.partial(
      v.object({ quality: finite, pigment: finite, view: v.picklist(['fluke', 'left', 'right', 'other']) }),
    ),
  },
  facts: { photo, facts },
};

const MATCH_VERBS: MatchDecision['verb'][] = [
  'crop',
  'aside',
  'verdict',
  'confirm',
  'name',
  'renumber',
  'catalogue',
  'new',
  'assign',
  'describe',
  'merge',
  'split',
  'accept',
  'deal',
  'reset',
];

function changesOf(shapes: Shapes<string>) {
  const kinds = Object.entries(shapes).map(([kind, shape]) => v.object({ ...shape, kind: v.literal(kind) }));
  return v.array(v.variant('kind', kinds));
}

const stamp = { id: text, device: text, time: count, at: finite };
const reversal = { verb: v.picklist(['undo', 'redo']), target: text };

function entryOf(verbs: string[], decision: v.ObjectEntries) {
  return v.variant('verb', [
    v.object({ ...stamp, ...reversal, changes: v.optional(v.never()) }),
    v.object({ ...stamp, ...decision, verb: v.picklist(verbs), reversals: v.optional(v.array(v.object(reversal))) }),
  ]);
}

export const LOG_ENTRIES = {
  sort: entryOf(SORT_VERBS, {
    clicks: count,
    leftOut: v.optional(count),
    changes: changesOf(SORT_CHANGES),
    source: optionalText,
    sourceKind: v.optional(v.picklist(SOURCE_KINDS)),
    step: optionalText,
  }),
  match: entryOf(MATCH_VERBS, { changes: changesOf(MATCH_CHANGES) }),
};
