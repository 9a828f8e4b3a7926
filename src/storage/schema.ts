import type { DBSchema } from 'idb';
import type { ChoiceName, OwnModel } from '../embedding/recipes.ts';
import type { TableFile } from '../formats/table-rows.ts';
import type { Answers, Pack } from '../formats/team-files.ts';
import type { Cleaning } from '../images/cleaning.ts';
import type { Stretch } from '../images/stretch.ts';
import type { Facts, MatchDecision } from '../matching/decisions.ts';
import type { Features } from '../matching/features.ts';
import type { Recall } from '../matching/hash-index.ts';
import type { Finder } from '../matching/animal-finder.ts';
import type { DescriptorTest, LearnedDescriptor, OfferedDescriptor } from '../matching/learning/descriptor.ts';
import type { Finding } from '../matching/locating.ts';
import type { Census } from '../matching/capture-histories.ts';
import type { MatchOptions } from '../matching/methods.ts';
import type { Taxon } from '../formats/darwin-core.ts';
import type { Dataset } from '../formats/eml.ts';
import type { Binning } from '../sorting/counts/depth-bins.ts';
import type { Matrix } from '../math/matrix.ts';
import type { Decision as SortDecision } from '../sorting/decisions.ts';
import type { Head } from '../sorting/learning/head.ts';
import type { TrainedModel } from '../sorting/learning/trained-model.ts';
import type { SourceKind } from '../sorting/record/source-kinds.ts';
import type { Reduction } from '../sorting/reduction.ts';
import type { Algorithm } from '../sorting/schedule.ts';
import type { NetworkCheckpoint, NetworkRun } from './network-runs.ts';

/** An image's identity on every machine: the first 64 bits of a SHA-256, as a rule of its file. */
export type Keys = BigUint64Array<ArrayBuffer>;

/** What the person has said for a Darwin Core Archive. A Match project also names its species. */
export interface Publication extends Dataset, Required<Taxon> {}

interface SharedSettings {
  name: string;
  created: number;
  /** Stamps this machine's entries in the log. */
  device: string;
  seed: number;
  /** Signs the files that go to other people. */
  person?: string;
  /** In older projects, the values that become black and white. It comes before `stretches`, and is never written. */
  stretch?: readonly [low: number, high: number];
  /** One for each scale of deep images. The list only grows. */
  stretches?: Stretch[];
  /** In a lesson: the time in the log that it starts from. */
  lesson?: number;
  /** When the person last changed something that a backup holds and the log does not. */
  revised?: number;
  publication?: Partial<Publication>;
}

export interface SortSettings extends SharedSettings {
  kind: 'sort';
  dimensions: number;
  /** The clusterer that the person last chose. */
  algorithm?: Algorithm;
  /** The recipe that the person chose, if they overrode the recognised one. */
  chosenRecipe?: ChoiceName;
  /** What images that are recognised as specimens get, in a project that began with an earlier model. */
  specimenRecipe?: 'specimen-0.2';
  ownModel?: OwnModel;
  /** The first is the one that can be chosen. Another is kept while the earlier work needs it. */
  trainedModels?: TrainedModel[];
  hasImportedFeatures?: boolean;
  /** Set from the migration to format 3 until the project is first opened: its log does not say what kind each table was. */
  hasUntypedSources?: boolean;
  /** By source. */
  cleanings?: Map<string, Cleaning>;
  countColumns?: CountColumns;
  /** The id of the head that shapes the vectors, while the features are the ones that it was trained on. */
  head?: string;
  /** Earlier work has been chosen, and predicts as soon as every image is embedded. */
  isPredictionDue?: boolean;
  /** On unless this is false. */
  clickLearning?: boolean;
  /** What a sample of the images looked like when there were `among` of them. */
  recognised?: {
    recipe: 'specimen' | 'photo' | 'dinov2';
    background: readonly [number, number, number];
    among: number;
  };
}

export interface MatchSettings extends SharedSettings {
  kind: 'match';
  options: MatchOptions;
  /** Matching was asked for and has not finished, so opening the project resumes it. */
  matching: boolean;
  /** Matching has ended, and what follows it in the background has not, so opening the project resumes that. */
  isImproving?: boolean;
  /** In use, in place of RootSIFT, for runs of its preset that learn. */
  descriptor?: LearnedDescriptor;
  offeredDescriptor?: OfferedDescriptor;
  /** The latest attempt: how many sure pairs the project had then, and the test if they were enough for one. */
  learning?: { preset: MatchOptions['preset']; surePairs: number; test?: DescriptorTest };
  /** How often the animals were found anew. */
  findings?: number;
  /** In a volunteer's project. */
  pack?: Pack;
  /** What the last export to Wildbook put before the ids that Baleen gave. */
  wildbookPrefix?: string;
  /** The ids of Baleen's that went to Wildbook, folded, and whether each had that prefix. */
  wildbookIds?: [id: string, isPrefixed: boolean][];
  /** What the ids of new individuals begin with. Without it, they continue the catalogue's. */
  idPrefix?: string;
  census?: Census;
}

export type Settings = SortSettings | MatchSettings;

/** Entries fold in (time, device) order; `time` is a Lamport clock and `at` is for people to read. */
export interface Stamp {
  id: string;
  device: string;
  time: number;
  at: number;
}

export interface Reversal {
  verb: 'undo' | 'redo';
  target: string;
  /** Part of resetting a lesson, so it cannot be redone by itself. */
  inReset?: boolean;
}

export type Entry<Decision> = Stamp & (Decision | Reversal);

export type StoredDecision = SortDecision<Keys> | MatchDecision;

/** Kept beside the log so that the home screen need not fold it. */
export interface Tally {
  /** Images sorted, or pairs confirmed. */
  done: number;
  at: number;
}

export interface Backup {
  at: number;
  holds: 'whole' | 'decisions';
}

/** One entry an image. Image i is bytes [ends[2i - 1], ends[2i]) of the bundle; its thumbnail, if any, follows it. */
export interface BundleIndex {
  keys: Keys;
  widths: Uint32Array;
  heights: Uint32Array;
  ends: Uint32Array;
  /** 1 where the bytes are a smaller copy of the photo, whose own size the widths and heights still give. */
  previews: Uint8Array;
  source: string;
  /** Of the files, where some keys are of ids instead. */
  hashes?: Keys;
}

/** Where a file came from: the dropped zip or folder, and its path inside that. */
export interface Origin {
  source: string;
  path: string;
  /** The object's id, where a table or an instrument gave it one. */
  id?: string;
  /** What exports call it, where another object came with the same id or path. */
  qualifiedId?: string;
  facts?: Facts;
}

/** Another path to an image that is stored once. */
export interface Copy extends Origin {
  key: bigint;
  /** How many images the project had when it came. */
  among?: number;
}

export interface Skipped extends Origin {
  reason: string;
}

/** An import that has not finished. One that kept its zip resumes by itself. */
export interface PendingImport {
  id: string;
  source: string;
  done: number;
  total: number;
  /** Goes before the paths inside a zip that was dropped along with other things. */
  prefix: string;
  /** See `ImportOptions`. An older import has one `encoding` for all its tables. */
  options?: Record<string, string | undefined>;
  encoding?: string;
  /** Set only on the note that this file is being read: see `ImportStore.guarded`. */
  suspect?: string;
}

/** What became of a row of a table. */
export type Outcome = 'used' | 'unchanged' | 'waiting' | 'left out';

export interface UnusedRow {
  /** Empty unless the file has several. */
  sheet: string;
  line: number;
  /** The id or file name that the row gives. */
  name: string;
  outcome: Exclude<Outcome, 'used'>;
  reason: string;
}

/** How many rows a table has, and all those that were not used. */
export interface RowAccount {
  total: number;
  unused: UnusedRow[];
}

/** The part of a file's report that the screen always shows. */
export interface FileReport {
  source: string;
  path: string;
  counts?: Record<Outcome, number>;
  /** The headings of the columns by which its rows found their images. */
  joinedBy?: string[];
  /** The first of its `problems`. */
  note?: string;
  /** The person has put it away. */
  isDismissed?: boolean;
}

export interface ReportDetails {
  problems: string[];
  unused: UnusedRow[];
}

/** What a table, features or a tree did to a project. */
export interface Applied {
  /** A sentence for each thing that could not be used, other than the `rows`. */
  problems: string[];
  rows?: RowAccount;
  joinedBy?: string[];
  /** The objects that have no image. */
  missing?: [id: string, label: string][];
  /** Nothing was done, since it has to come after the drop's other tables. */
  isPutOff?: boolean;
}

/** Files that speak of images. They are kept until they have been applied, and for as long as objects are missing. */
export interface Attachment extends Pick<Applied, 'missing'> {
  kind: 'table' | 'features' | 'tree';
  source: string;
  files: TableFile[];
  /** It was dropped together with images. */
  withImages?: boolean;
  /** How many images the project had when it was last applied. */
  among?: number;
  /** Set, counting from 1, once another table has come under its name while it was still waiting. */
  version?: number;
}

/** A colleague's answers, or the labels of a dropped file that gave way to the person's. */
export interface StoredAnswers extends Answers {
  dropped?: {
    source: string;
    path: string;
    sourceKind: SourceKind;
    /** The same for all the files of one drop. */
    step: string;
    /** The subjects whose labels it calls validated. */
    validated: string[];
  };
}

/** A quantity of each object: from a column, or else the same for all. */
export interface Measure {
  column: string;
  /** A column to divide it by. */
  over?: string;
  constant?: number;
  unit: string;
}

export type Measured = 'volume' | 'fraction' | 'pixel' | 'area' | 'major' | 'minor';

/** Where counts take their samples from (by default, each source is one), and concentrations their quantities. */
export interface CountColumns extends Record<Measured, Measure> {
  sample: string;
  /** By default a spheroid, where an object has axes. */
  shape?: 'spheroid' | 'sphere';
  /** What a PlanktoScope's dilution factor does to the concentration. By default it divides. */
  dilution?: 'divides' | 'multiplies';
  binning?: Binning;
}

/** By name in lower case, with the ids that it came with. */
export type Taxa = Map<string, { name: string; ids: string[]; aphiaIds?: string[]; lineage?: string[]; worms?: Taxon }>;

/** Images, as positions in import order, that may make a cluster, or belong `into` an approved one or a held label. */
export interface Proposal {
  images: Uint32Array<ArrayBuffer>;
  into?: string;
  /** The label that a table predicts for them. */
  hint?: string;
}

/** Where the simulated user stands after a round. */
export interface RoundScores {
  clicks: number;
  completeness: number;
  clusters: number;
  efficiency: number;
  /** The mean over clusters, and over images. */
  precision: number;
  objectPrecision: number;
  clusterSeconds: number;
}

export interface Comparison {
  /** Where the true labels came from, and for how many images. */
  source: 'folders' | 'labels';
  images: number;
  /** The features that the clusterers ran on. */
  recipe: string;
  /** NCC-F1 of the whole features, and then of each reduction. */
  features: { recipe: string; scores: { dimensions: number; f1: number }[] }[];
  clusterers: { name: string; scores: RoundScores; curve: { clicks: number; sorted: number }[] }[];
  heads?: HeadScores[];
}

/** One condition of training: NCC-F1 for each reduction, and how far the simulated user gets. */
export interface HeadScores {
  name: string;
  f1: Partial<Record<'unreduced' | Head['projection'], number>>;
  scores: RoundScores;
}

/** What searching with one crop found. Crops are named by signature: their photo and box. */
export interface StoredSearch {
  /** Names the set of crops that was searched, and says how many they were. */
  among: string;
  size: number;
  others: string[];
  scores: Float32Array;
}

/** The cost of one way of matching, summed over every time that it ran. */
export interface Run {
  options: MatchOptions;
  seconds: number;
  /** RANSAC hypotheses made, and those that passed the early check. */
  tried: number;
  passed: number;
  recall?: Recall;
}

/** A reduction, how many images were embedded when it was fitted, and the dimensions that were asked for. */
export interface FittedReduction {
  reduction: Reduction;
  among: number;
  dimensions: number;
}

/** Which features, and which batch of them. */
export type ChunkKey = [featureKey: string, chunk: number];

interface Guarded extends DBSchema {
  writer: { key: 'token'; value: string };
}

export interface DecisionsSchema extends Guarded {
  settings: { key: 'project'; value: Settings };
  tally: { key: 'project' | 'backup'; value: Tally | Backup };
  /** Other people's files, by their device. */
  proposals: { key: string; value: StoredAnswers };
  log: { key: [time: number, device: string]; value: Entry<StoredDecision> };
}

export interface ImagesSchema extends Guarded {
  /** The bundles of images. A store keeps the name that it was released with. */
  packs: { key: number; value: Blob };
  index: { key: number; value: BundleIndex };
  origins: { key: number; value: Origin[] };
  copies: { key: [key: string, path: string]; value: Copy };
  skipped: { key: [source: string, path: string]; value: Skipped };
  imports: { key: string; value: PendingImport };
  archives: { key: string; value: Blob };
  /** The full-resolution pixels under a crop of a photo that is stored as a preview, by the crop's signature. */
  details: { key: string; value: Blob };
  /** Each path's individual, for scoring runs. */
  truth: { key: 'project'; value: Map<string, string> };

  attachments: { key: [source: string, path: string]; value: Attachment };
  reports: { key: [source: string, path: string]; value: FileReport };
  reportDetails: { key: [source: string, path: string]; value: ReportDetails };
  /** Imported metadata: see `Metadata`. */
  rows: { key: number; value: string };
  columns: { key: [name: string, rows: number]; value: string };
  taxa: { key: 'project'; value: Taxa };
  /** ONNX files: the person's, as `own`, trained networks by their feature key, and descriptors by their hash. */
  models: { key: string; value: Blob };
  heads: { key: string; value: Head };
  /** Classifier files: the earlier work that the project started from, and the latest that it trained itself. */
  classifiers: { key: 'earlier' | 'own'; value: Blob };
  /** The latest training of the whole network. */
  checkpoints: { key: 'run' | 'checkpoint'; value: NetworkRun | NetworkCheckpoint };
  // The rest is derived, and can be computed again.
  embedded: { key: ChunkKey; value: Keys };
  features: { key: ChunkKey; value: Matrix };
  reduced: { key: ChunkKey; value: Matrix };
  reductions: { key: string; value: FittedReduction };
  candidates: { key: string; value: Proposal[] };
  comparisons: { key: 'latest'; value: Comparison };
  rankings: { key: string; value: Uint32Array<ArrayBuffer> };
  finder: { key: 'project'; value: Finder & { corrections: number; photos: number } };
  findings: { key: string; value: Finding };
  /** By a crop's signature. */
  sharpness: { key: string; value: number };
  localFeatures: { key: [kind: string, signature: string]; value: Features };
  searches: { key: [pass: string, signature: string]; value: StoredSearch };
  runs: { key: string; value: Run };
}
