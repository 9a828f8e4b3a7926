import type { BranchChange } from './branches.ts';
import type { Search } from './page-search.ts';
import type { LabelDetails } from './record/label-details.ts';
import type { PredictionChange } from './record/predicted-labels.ts';
import type { SampleChange, TableChange } from './record/samples.ts';
import type { SourceKind } from './record/source-kinds.ts';

/** Where growing a cluster stopped. It decides no label, and is ignored once its ranking is gone. */
export interface Bookmark {
  ranking: string;
  search: Search;
  /** Images added by this pass, and how many passes came straight before it. */
  added: number;
  passes: number;
  /** For a pass that the classifier planned, the share of its first page that it expects to belong. */
  expected?: number;
}

/** `Images` is a list of positions in memory, and of content keys in storage. */
export type Change<Images = Uint32Array> =
  | BranchChange
  | SampleChange
  | TableChange
  | PredictionChange<Images>
  /** Replaces what was typed about a label. `from` is the label that had these details before it was renamed. */
  | { kind: 'describe'; label: string; details?: LabelDetails; from?: string }
  /**
   * The true label of a sampled image, as a cluster that has it; none if no label fits. It comes before the changes
   * that correct the label, so that the answer is recorded with the label that the image had.
   */
  | { kind: 'audit'; images: Images; truth?: string }
  /** A person chose the label that these now have, when asked about each alone. */
  | { kind: 'confirm'; images: Images }
  /** Someone else's label for these was turned down. */
  | { kind: 'overrule'; images: Images; label: string }
  /** The two are not duplicates. */
  | { kind: 'apart'; cluster: string; other: string }
  | { kind: 'propose'; round: string; size?: number }
  | { kind: 'settle'; candidate: string }
  | { kind: 'skip'; candidate: string }
  | { kind: 'create'; cluster: string }
  | { kind: 'accept'; cluster: string; images: Images }
  | { kind: 'reject'; cluster: string; images: Images }
  /** These were on a page that was refused as a whole. */
  | { kind: 'doubt'; cluster: string; images: Images }
  /** The person moved on, so it is not proposed again before the next round. */
  | { kind: 'rest'; cluster: string }
  /** These were really on screen. */
  | { kind: 'show'; cluster: string; images: Images }
  | { kind: 'rename'; cluster: string; name: string }
  | { kind: 'flag'; cluster: string; flagged: boolean }
  | { kind: 'merge'; cluster: string; into: string }
  | { kind: 'dissolve'; cluster: string }
  | { kind: 'bookmark'; cluster: string; bookmark?: Bookmark }
  /** Growing ended, `among` that many embedded images; 0 makes the cluster due again. */
  | { kind: 'finish'; cluster: string; among: number };

export type Verb =
  | 'cluster'
  | 'suggest'
  | 'predict'
  | 'unpredict'
  | 'arrange'
  | 'apart'
  | 'audit'
  | 'review'
  | 'approve'
  | 'skip'
  | 'dismiss'
  | 'grow'
  | 'create'
  | 'move'
  | 'remove'
  | 'rename'
  | 'flag'
  | 'merge'
  | 'dissolve'
  | 'adopt'
  | 'table'
  | 'label'
  | 'relabel'
  | 'describe'
  | 'sample'
  | 'settle'
  | 'reset';

/** One thing a person did, which is undone as a whole. */
export interface Decision<Images = Uint32Array> {
  verb: Verb;
  clicks: number;
  changes: Change<Images>[];
  /** How many images it unsorted, since it would have given them a label that they were removed from. */
  leftOut?: number;
  /** When it was made. The journal fills this in. */
  at?: number;
  /** The file, the colleagues or the classifier whose labels it takes. Logs of formats 1 and 2 do not say. */
  source?: string;
  sourceKind?: SourceKind;
  /** Decisions in a row that have the same step are undone together, as are all those of one drop. */
  step?: string;
}

export function convertImages<From, To>(decision: Decision<From>, convert: (images: From) => To): Decision<To> {
  const changes = decision.changes.map((change) =>
    'images' in change ? { ...change, images: convert(change.images) } : change,
  );
  return { ...decision, changes };
}
