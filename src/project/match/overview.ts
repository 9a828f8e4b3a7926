import type { MatchDecision } from '../../matching/decisions.ts';
import type { MatchSettings } from '../../storage/schema.ts';
import type { JobStatus } from '../jobs.ts';
import type { MatchProject } from './match-project.ts';
import { activeCrops, burstGroups, countUnsearched, passesOf } from './results.ts';
import { openBurstPairs } from './reviewing.ts';

export type MatchStep = 'photos' | 'match' | 'review' | 'catalogue' | 'export';

/** All that the screens know about a project without asking. */
export interface MatchOverview {
  settings: MatchSettings;
  /** Changes with every decision, undo and redo. */
  time: number;
  images: number;
  /** Photos with no crop drawn. */
  uncropped: number;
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
  const next =
    crops < 2 || project.jobs.has('import') ? 'photos' : unsearched > 0 && !settings.matching ? 'match' : 'review';
  return {
    settings,
    time,
    images: images.count,
    uncropped: images.count - [...journal.state.crops.values()].filter(({ length }) => length > 0).length,
    crops,
    unsearched,
    searched,
    bursts: openBurstPairs(project, groups).length,
    verdicts: journal.state.verdicts.size,
    individuals: project.identities.individuals().length,
    next,
    undo: journal.history.next('undo')?.verb,
    redo: journal.history.next('redo')?.verb,
    jobs,
  };
}
