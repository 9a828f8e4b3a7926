import { nameOf, type ChoiceName } from '../../embedding/recipes.ts';
import type { Change, Verb } from '../../sorting/decisions.ts';
import type { Head } from '../../sorting/learning/head.ts';
import { lastName } from '../../sorting/record/paths.ts';
import type { SortState } from '../../sorting/state.ts';
import type { SortSettings } from '../../storage/schema.ts';
import type { JobStatus } from '../core/jobs.ts';
import { waitingWork, type WaitingWork } from './loop/next-step.ts';
import { countUnfamiliarToCluster } from './loop/unsorted.ts';
import type { Sort, SortParts } from './parts.ts';

/** All that the screens know about a project without asking. It holds nothing for each image. */
export interface SortOverview extends WaitingWork {
  settings: SortSettings;
  recipe: ChoiceName;
  head?: Pick<Head, 'learned' | 'projection' | 'images'>;
  learningProblem?: string;
  /** The classifier is training, so more may come up to grow. */
  isLearning: boolean;
  /** Where the model last ran. */
  provider?: 'webgpu' | 'wasm';
  /** Changes with every decision, undo and redo. */
  time: number;
  images: number;
  embedded: number;
  sorted: number;
  /** Changes with every file of labels that is merged. */
  merges: number;
  clicks: number;
  rounds: number;
  /** Whether sorting by nearest label is what to suggest, and not another round. */
  clustersRanOut: boolean;
  /** How many images the next round is limited to, since a classifier found them unfamiliar. 0 if it is not limited. */
  unfamiliarToCluster: number;
  /** The latest predictions. They do not fit if most of the collection is unfamiliar. */
  prediction?: { source?: string; at?: number; fits: boolean };
  clusters: number;
  names: string[];
  /** How many images the latest decision unsorted, since they had been removed from the label that it gave. */
  leftOut: number;
  /** A label that the latest decision gave another name, and that took its ids along. */
  keptIds?: { label: string; from: string };
  undo?: Verb;
  redo?: Verb;
  jobs: JobStatus[];
  importsEnded: number;
}

/** The last round of clustering sorted nothing, or most images are sorted and the person has turned to suggestions. */
function haveClustersRunOut(state: SortState): boolean {
  const { sorted, round, owners } = state;
  if (sorted === 0 || !round || countUnfamiliarToCluster(state) > 0) return false;
  return round.byClusterer ? round.sortedBefore === sorted : sorted > owners.length / 2;
}

function predictionIn({ predicted, owners }: SortState): SortOverview['prediction'] {
  const first = predicted.groups.at(0);
  return first && { source: first.source, at: first.at, fits: predicted.unfamiliar <= owners.length / 2 };
}

function keptIdsIn(changes: Change[]): SortOverview['keptIds'] {
  for (const change of changes) {
    if (change.kind !== 'describe') continue;
    const { label, from, details } = change;
    if (from && lastName(from) !== lastName(label) && (details?.ecotaxaId || details?.aphiaId)) return { label, from };
  }
}

export async function overview(parts: SortParts): Promise<SortOverview> {
  const { settings, features, learning, models, images, team, jobs } = parts;
  const waiting = await waitingWork(parts);
  const { state, history, time } = parts.journal;
  const { head } = features.space;
  const names = [...state.clusters.values(), ...state.holders.values(), ...state.branches.all.values()].map(
    ({ name }) => name,
  );
  return {
    ...waiting,
    settings: settings.current,
    recipe: nameOf(features.recipe),
    head: head && { learned: head.learned, projection: head.projection, images: head.images },
    learningProblem: learning.problem,
    isLearning: learning.isTraining,
    provider: models.provider,
    time,
    images: images.count,
    embedded: features.space.count,
    sorted: state.sorted,
    merges: team.version,
    clicks: state.clicks,
    rounds: state.clusterings,
    clustersRanOut: haveClustersRunOut(state),
    unfamiliarToCluster: countUnfamiliarToCluster(state),
    prediction: predictionIn(state),
    clusters: state.clusters.size,
    names: [...new Set(names)].filter(Boolean).sort(),
    leftOut: history.next('undo')?.leftOut ?? 0,
    keptIds: keptIdsIn(history.next('undo')?.changes ?? []),
    undo: history.next('undo')?.verb,
    redo: history.next('redo')?.verb,
    jobs: jobs.statuses,
    importsEnded: jobs.importsEnded,
  };
}

const CURVE_POINTS = 200;

/** Images sorted against clicks spent, thinned for plotting. */
export function progressCurve({ journal }: Sort<'journal'>): { clicks: number; sorted: number }[] {
  const { progress } = journal.state;
  const step = Math.ceil(progress.length / CURVE_POINTS);
  return progress.filter((_, i) => i % step === 0 || i === progress.length - 1);
}
