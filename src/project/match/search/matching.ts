import { checkTuning, findsAnimals, type MatchOptions } from '../../../matching/methods.ts';
import type { Run } from '../../../storage/schema.ts';
import type { Job, JobKind } from '../../core/jobs.ts';
import { startFinding, type FindingParts } from '../crops/finding.ts';
import { startImproving, type ImprovingParts } from '../improving/improving.ts';
import type { Match } from '../parts.ts';
import { descriptorFor, runKey } from './passes.ts';
import { searchAll } from './search-passes.ts';

type MatchingParts = ImprovingParts & FindingParts;

/** No larger search has been measured: see docs/performance.md. */
export const MOST_CROPS = 30_000;
/** The paper's methods hold more for each crop. Fisher vectors alone take 131 kB. */
const MOST_CROPS_OF_PAPER = 10_000;

/** Waits for other jobs, unless this one is stopped first. */
export async function waitForJobs({ jobs }: Match<'jobs'>, job: Job, ...kinds: JobKind[]): Promise<void> {
  const stopped = new Promise((resolve) => job.signal.addEventListener('abort', resolve));
  await Promise.race([jobs.finished(...kinds), stopped]);
  await job.checkpoint();
}

export function waitForCrops(parts: FindingParts, job: Job): Promise<void> {
  startFinding(parts);
  return waitForJobs(parts, job, 'find', 'crop');
}

async function runMatching(parts: MatchingParts, job: Job): Promise<void> {
  const { settings, stores } = parts;
  const { options } = settings.current;
  await waitForCrops(parts, job);
  const run: Run = (await stores.runs.get(runKey(options))) ?? { options, seconds: 0, tried: 0, passed: 0 };
  const start = performance.now();

  for (const cost of await searchAll(parts, options, descriptorFor(settings.current, options), job)) {
    run.tried += cost.tried;
    run.passed += cost.passed;
    run.recall = cost.recall;
  }

  run.seconds += (performance.now() - start) / 1000;
  await stores.runs.put(runKey(options), run);
  if (settings.current.options !== options) return;
  await settings.change({ matching: false, isImproving: true });
  startImproving(parts);
}

export function startMatching(parts: MatchingParts): void {
  parts.jobs.start('match', (job) => runMatching(parts, job));
}

/** Matches with these options, doing only what has not been done with them before. Review then follows this run. */
export async function match(
  parts: MatchingParts,
  options: MatchOptions = parts.settings.current.options,
): Promise<void> {
  const { crops, jobs, settings, finder } = parts;
  checkTuning(options);
  const { length } = crops.searchable(options);
  if (length < 2 && crops.active().length > length)
    throw new Error('Matching flukes needs at least two crops of flukes.');
  if (length < 2) throw new Error('Matching needs at least two photos.');
  if (length > MOST_CROPS)
    throw new Error(`Baleen matches up to ${MOST_CROPS} crops in a project, and this has ${length}.`);
  if (length > MOST_CROPS_OF_PAPER && options.method !== 'default')
    throw new Error(
      `Only the default method matches over ${MOST_CROPS_OF_PAPER} crops, and this project has ${length}.`,
    );
  if (findsAnimals(options)) await jobs.stop('match', 'improve');
  else await jobs.stop('match', 'improve', 'find');
  await settings.change({ options, matching: true, isImproving: false });
  finder.request();
  startMatching(parts);
}
