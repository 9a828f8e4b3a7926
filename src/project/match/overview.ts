import type { MatchDecision } from '../../matching/decisions.ts';
import { TUNABLE } from '../../matching/methods.ts';
import type { MatchSettings } from '../../storage/schema.ts';
import type { JobStatus } from '../core/jobs.ts';
import { countHeldBack } from './crops/finding.ts';
import { hasCatalogue, unidentifiedCrops } from './identify/animals.ts';
import type { MatchProject } from './match-project.ts';
import type { Match } from './parts.ts';
import { openBurstPairs } from './review/open-pairs.ts';
import { packQueue } from './review/packs.ts';

export type MatchStep = 'photos' | 'identify' | 'match' | 'review' | 'catalogue' | 'export';

/** All that the screens know about a project without asking. */
export interface MatchOverview {
  settings: MatchSettings;
  /** For each method, the numbers that a person may set. */
  tunable: typeof TUNABLE;
  /** Changes with every decision, undo and redo. */
  time: number;
  images: number;
  /** Photos with no box, drawn or found. */
  uncropped: number;
  /** Photos with a box from the finder. */
  proposed: number;
  /** Photos that were given a box since the finder was trained. */
  corrections: number;
  finderIsMissing: boolean;
  /** Crops that were matched without the finder, and keep their pairs until the person asks for it. */
  matchedWhole: number;
  contradictions: number;
  /** Changes with every file of verdicts that is merged. */
  merges: number;
  /** For a volunteer, the pairs that are left. */
  toAnswer: number;
  /** Crops that are not set aside. */
  crops: number;
  unsearched: number;
  /** Crops that belong to no individual, and are not set aside. */
  unidentified: number;
  /** Whether there is anything to review yet. */
  searched: boolean;
  bursts: number;
  verdicts: number;
  individuals: number;
  next: MatchStep;
  undo?: MatchDecision['verb'];
  redo?: MatchDecision['verb'];
  jobs: JobStatus[];
  importsEnded: number;
}

function nextStep(
  { settings, jobs }: Match<'settings' | 'jobs'>,
  { toAnswer, crops, unsearched }: Pick<MatchOverview, 'toAnswer' | 'crops' | 'unsearched'>,
  hasNewcomers: boolean,
): MatchStep {
  const { pack, matching } = settings.current;
  if (pack) return toAnswer > 0 ? 'review' : 'export';
  if (crops < 2 || jobs.has('import')) return 'photos';
  if (hasNewcomers) return 'identify';
  return unsearched > 0 && !matching ? 'match' : 'review';
}

export async function overview(project: MatchProject): Promise<MatchOverview> {
  const { images, journal, rankings, finder } = project;
  const settings = project.settings.current;
  // Read first: a job that ends during the counting must not seem to have left work undone.
  const jobs = structuredClone(project.jobs.statuses);
  const { importsEnded } = project.jobs;
  const { time } = journal;
  const groups = await rankings.burstGroups(settings.options);
  const unsearched = await rankings.countUnsearched(settings.options, groups);
  const searched = await rankings.hasSearched(settings.options);
  const crops = project.crops.active().length;
  const drawn = [...journal.state.crops.values()].filter(({ length }) => length > 0).length;
  const proposed = project.crops.list().filter((crop) => crop.proposed && crop.id === crop.photo).length;
  const toAnswer = settings.pack ? (await packQueue(project)).length : 0;
  const { graph } = project.identities;
  const unidentified = unidentifiedCrops(project).length;
  return {
    settings,
    tunable: TUNABLE,
    time,
    images: images.count,
    uncropped: images.count - drawn - proposed,
    proposed,
    corrections: Math.max(0, drawn - finder.correctionsLearned),
    finderIsMissing: finder.isMissing,
    matchedWhole: countHeldBack(project),
    contradictions: graph.conflicts.length,
    merges: project.team.version,
    toAnswer,
    crops,
    unsearched,
    unidentified,
    searched,
    bursts: openBurstPairs(project, groups).length,
    verdicts: journal.state.verdicts.size,
    individuals: graph.individuals.filter((individual) => individual.crops.length > 1).length,
    next: nextStep(project, { toAnswer, crops, unsearched }, unidentified > 0 && hasCatalogue(project)),
    undo: journal.history.next('undo')?.verb,
    redo: journal.history.next('redo')?.verb,
    jobs,
    importsEnded,
  };
}
