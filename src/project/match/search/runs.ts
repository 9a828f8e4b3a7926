import { cross } from 'd3-array';
import { writeRunFile } from '../../../formats/lifeclef.ts';
import { evaluate, reviewCurve, type Evaluation } from '../../../matching/evaluation.ts';
import type { MatchOptions } from '../../../matching/methods.ts';
import type { Run } from '../../../storage/schema.ts';
import { candidatesFor } from '../catalogue/catalogue.ts';
import { pathsByImage } from '../exchange/exporting.ts';
import { storedFeatures } from './extracting.ts';
import type { MatchProject } from '../match-project.ts';
import { rankedPairs, runKey } from './results.ts';

export interface RunReport extends Run {
  /** Review and the run file follow this one. */
  current: boolean;
  /** Present once there is a truth table. */
  evaluation?: Evaluation & { review: ReturnType<typeof reviewCurve> };
}

/** Copies and bursts go after this many pairs for each group: behind the sure resightings, ahead of the doubtful. */
const SURE_SHARE = 0.25;

/** Every pair of paths once, best first. A burst's pairs stand for all of its photos. */
async function pairsOfPaths(project: MatchProject, options: MatchOptions): Promise<[string, string, number][]> {
  const { groups, pairs } = await rankedPairs(project, options);
  const paths = await pathsByImage(project);
  const members = new Map(
    groups.map((group): [string, string[]] => [group[0].id, group.flatMap(({ image }) => paths[image]).sort()]),
  );

  const place = Math.min(pairs.length - 1, Math.ceil(SURE_SHARE * groups.length));
  const bursts = groups.map(([first]) => ({ a: first, b: first, score: pairs[place]?.score ?? 1 }));
  const listed = new Set<string>();
  return pairs.toSpliced(place + 1, 0, ...bursts).flatMap(({ a, b, score }) =>
    cross(members.get(a.id)!, members.get(b.id)!).flatMap(([first, second]): [string, string, number][] => {
      const key = first < second ? `${first}\n${second}` : `${second}\n${first}`;
      if (first === second || listed.has(key)) return [];
      listed.add(key);
      return [[first, second, score]];
    }),
  );
}

export async function exportRun(project: MatchProject): Promise<Blob> {
  return writeRunFile(await pairsOfPaths(project, project.settings.options));
}

export async function listRuns(project: MatchProject): Promise<RunReport[]> {
  const truth = await project.database.read.get('truth', 'project');
  const reports = [];
  for (const run of await project.database.read.getAll('runs')) {
    const pairs = truth ? await pairsOfPaths(project, run.options) : [];
    const scores = truth && evaluate(pairs, truth);
    const evaluation = scores && {
      ...scores,
      review: reviewCurve(pairs, truth, scores.truePairs, Math.max(2000, truth.size)),
    };
    reports.push({ ...run, current: runKey(run.options) === runKey(project.settings.options), evaluation });
  }
  return reports;
}

/** With a catalogue and a truth table: for each other photo of a catalogued animal, whether that is among its candidates. */
export async function scoreCatalogue(project: MatchProject): Promise<{ found: boolean; pigment?: number }[]> {
  const [truth, origins] = [await project.database.read.get('truth', 'project'), await project.origins()];
  const { known } = project.journal.state.numbering;
  const ids = new Set(known.values());
  const scores = [];
  for (const crop of project.crops.values()) {
    const animal = truth?.get(origins[crop.image].path);
    if (known.has(crop.id) || !ids.has(animal ?? '')) continue;
    const found = (await candidatesFor(project, crop.id)).some((other) => known.get(other) === animal);
    scores.push({
      found,
      pigment: (await storedFeatures(project, project.settings.options.preset, 'round', crop))?.pigment,
    });
  }
  return scores;
}
