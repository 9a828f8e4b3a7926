import { cross } from 'd3-array';
import { writeRunFile } from '../../formats/lifeclef.ts';
import { evaluate, type Evaluation } from '../../matching/evaluation.ts';
import type { MatchOptions } from '../../matching/methods.ts';
import type { Run } from '../../storage/schema.ts';
import { pathsByImage } from './catalogue.ts';
import type { Crop, MatchProject } from './match-project.ts';
import { rankedPairs, runKey } from './results.ts';

export interface RunReport extends Run {
  /** Review and the run file follow this one. */
  current: boolean;
  /** Present once there is a truth table. */
  evaluation?: Evaluation;
}

/** Copies and bursts go after this many pairs for each group: behind the sure resightings, ahead of the doubtful. */
const SURE_SHARE = 0.25;

/** Every pair of paths once, best first. A burst's pairs stand for all of its photos. */
async function pairsOfPaths(project: MatchProject, options: MatchOptions): Promise<[string, string, number][]> {
  const { groups, pairs } = await rankedPairs(project, options);
  const paths = await pathsByImage(project);
  const members = new Map(
    groups.map((group): [Crop, string[]] => [group[0], group.flatMap(({ image }) => paths[image]).sort()]),
  );

  const place = Math.min(pairs.length - 1, Math.ceil(SURE_SHARE * groups.length));
  const bursts = groups.map(([first]) => ({ a: first, b: first, score: pairs[place]?.score ?? 1 }));
  const listed = new Set<string>();
  return pairs.toSpliced(place + 1, 0, ...bursts).flatMap(({ a, b, score }) =>
    cross(members.get(a)!, members.get(b)!).flatMap(([first, second]): [string, string, number][] => {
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
    const evaluation = truth && evaluate(await pairsOfPaths(project, run.options), truth);
    reports.push({ ...run, current: runKey(run.options) === runKey(project.settings.options), evaluation });
  }
  return reports;
}
