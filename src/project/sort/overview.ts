import { nameOf, type RecipeName } from '../../embedding/recipes.ts';
import type { Verb } from '../../sorting/decisions.ts';
import type { Head } from '../../sorting/learning/head.ts';
import type { SortSettings } from '../../storage/schema.ts';
import { countClusterable } from './loop/clustering.ts';
import type { JobStatus } from '../core/jobs.ts';
import { plan } from './loop/plan.ts';
import type { SortProject } from './sort-project.ts';
import { waitingCandidates } from './loop/validating.ts';

export type SortStep = 'images' | 'cluster' | 'validate' | 'grow' | 'name' | 'export';

/** All that the screens know about a project without asking. It holds nothing for each image. */
export interface SortOverview {
  settings: SortSettings;
  recipe: RecipeName | 'own';
  head?: Pick<Head, 'learned' | 'projection' | 'images'>;
  learningProblem?: string;
  /** Where the model last ran. */
  provider?: 'webgpu' | 'wasm';
  /** Changes with every decision, undo and redo. */
  time: number;
  images: number;
  embedded: number;
  clusterable: number;
  sorted: number;
  /** Changes with every file of labels that is merged. */
  merges: number;
  clicks: number;
  rounds: number;
  /** Clustering last sorted nothing, or the last mile is under way, so sorting by nearest label is what to suggest. */
  clustersRanOut: boolean;
  clusters: number;
  unnamed: number;
  names: string[];
  toValidate: number;
  toGrow: number;
  /** The classifier is training, so more may come up to grow. */
  isLearning: boolean;
  /** It has yet to say which labels are worth growing again, as after a restart, so `toGrow` may be too low. */
  isPlanning: boolean;
  next: SortStep;
  undo?: Verb;
  redo?: Verb;
  jobs: JobStatus[];
}

/** Below this, clustering the part embedded so far would mislead. */
const ENOUGH_TO_START = 500;

function nextStep({
  recipe,
  images,
  embedded,
  clusterable,
  toValidate,
  toGrow,
  isPlanning,
  unnamed,
}: Omit<SortOverview, 'next'>): SortStep {
  if (toValidate > 0) return 'validate';
  if (toGrow > 0 || isPlanning) return 'grow';
  if (embedded === 0 || (recipe !== 'imported' && embedded < Math.min(images, ENOUGH_TO_START))) return 'images';
  if (clusterable > 0) return 'cluster';
  return unnamed > 0 ? 'name' : 'export';
}

export async function overview(project: SortProject): Promise<SortOverview> {
  const toValidate = (await waitingCandidates(project)).length;
  const { state, history, time } = project.journal;
  const { head } = project.space;
  const { queue, growFirst } = plan(project, toValidate);
  // The screens ask for this after every change, which makes it the moment to learn from one.
  void project.learning.catchUp();
  const { isTraining, isCurrent } = project.learning;
  const hasGrown = [...state.clusters.values()].some(({ grownAmong }) => grownAmong > 0);
  const names = [...state.clusters.values(), ...state.branches.all.values()].map(({ name }) => name);
  const facts = {
    settings: project.settings,
    recipe: nameOf(project.recipe),
    head: head && { learned: head.learned, projection: head.projection, images: head.images },
    learningProblem: project.learning.problem,
    provider: project.provider,
    time,
    images: project.images.count,
    embedded: project.space.count,
    clusterable: countClusterable(project),
    sorted: state.sorted,
    merges: project.team.version,
    clicks: state.clicks,
    rounds: state.clusterings,
    clustersRanOut:
      state.sorted > 0 &&
      !!state.round &&
      (state.round.byClusterer ? state.round.sortedBefore === state.sorted : state.sorted > project.images.count / 2),
    clusters: state.clusters.size,
    unnamed: [...state.clusters.values()].filter((cluster) => !state.branches.labelOf(cluster)).length,
    names: [...new Set(names)].filter(Boolean).sort(),
    toValidate,
    toGrow: queue.length,
    isLearning: isTraining,
    isPlanning: isTraining && !isCurrent && hasGrown,
    undo: history.next('undo')?.verb,
    redo: history.next('redo')?.verb,
    jobs: project.jobs.statuses,
  };
  return { ...facts, next: growFirst ? 'grow' : nextStep(facts) };
}

const CURVE_POINTS = 200;

/** Images sorted against clicks spent, thinned for plotting. */
export function progressCurve({ journal }: SortProject): { clicks: number; sorted: number }[] {
  const { progress } = journal.state;
  const step = Math.ceil(progress.length / CURVE_POINTS);
  return progress.filter((_, i) => i % step === 0 || i === progress.length - 1);
}
