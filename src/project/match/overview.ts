import type { MatchDecision } from '../../matching/decisions.ts';
import type { MatchSettings } from '../../storage/schema.ts';
import type { JobStatus } from '../core/jobs.ts';
import { countHeldBack } from './crops/finding.ts';
import type { MatchProject } from './match-project.ts';
import { packQueue } from './review/packs.ts';
import { activeCrops, burstGroups, countUnsearched, passesOf } from './search/results.ts';
import { openBurstPairs } from './review/reviewing.ts';

export type MatchStep = 'photos' | 'match' | 'review' | 'catalogue' | 'export';

/** All that the screens know about a project without asking. */
export interface MatchOverview {
  settings: MatchSettings;
  /** Changes with every decision, undo and redo. */
  time: number;
  images: number;
  /** Photos with no box, drawn or found; those with a found one; and boxes drawn since the finder learned. */
  uncropped: number;
  proposed: number;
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
  /** Whether there is anything to review yet. */
  searched: boolean;
  bursts: number;
  verdicts: number;
  individuals: number;
  next: MatchStep;
  undo?: MatchDecision['verb'];
  redo?: MatchDecision['verb'];
  jobs: JobStatus[];
}

export async function overview(project: MatchProject): Promise<MatchOverview> {
  const { settings, images, journal } = project;
  // Read first: a job that ends during the counting must not seem to have left work undone.
  const jobs = structuredClone(project.jobs.statuses);
  const { time } = journal;
  const groups = await burstGroups(project, settings.options);
  const unsearched = await countUnsearched(project, groups);
  const searched = (await project.searches.of(passesOf(settings.options)[0])).size > 0;
  const crops = activeCrops(project).length;
  const drawn = [...journal.state.crops.values()].filter(({ length }) => length > 0).length;
  const proposed = [...project.crops.values()].filter((crop) => crop.proposed).length;
  const toAnswer = settings.pack ? (await packQueue(project)).length : 0;
  const next = settings.pack
    ? toAnswer > 0
      ? 'review'
      : 'export'
    : crops < 2 || project.jobs.has('import')
      ? 'photos'
      : unsearched > 0 && !settings.matching
        ? 'match'
        : 'review';
  return {
    settings,
    time,
    images: images.count,
    uncropped: images.count - drawn - proposed,
    proposed,
    corrections: Math.max(0, drawn - project.taughtBy),
    finderIsMissing: project.finderIsMissing,
    matchedWhole: countHeldBack(project),
    contradictions: project.graph.conflicts.length,
    merges: project.team.version,
    toAnswer,
    crops,
    unsearched,
    searched,
    bursts: openBurstPairs(project, groups).length,
    verdicts: journal.state.verdicts.size,
    individuals: project.graph.individuals.filter((individual) => individual.crops.length > 1).length,
    next,
    undo: journal.history.next('undo')?.verb,
    redo: journal.history.next('redo')?.verb,
    jobs,
  };
}
