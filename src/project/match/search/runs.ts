import { cross, rollup } from 'd3-array';
import { writeRunFile } from '../../../formats/lifeclef.ts';
import { evaluate, reviewCurve, type Evaluation } from '../../../matching/evaluation.ts';
import type { MatchOptions } from '../../../matching/methods.ts';
import type { Run } from '../../../storage/schema.ts';
import type { Match } from '../parts.ts';
import { runKey } from './passes.ts';
import type { CropPair } from './ranked-pairs.ts';

type RunParts = Match<'rankings' | 'origins' | 'settings'>;

export interface RunReport extends Run {
  /** Review and the run file follow this one. */
  current: boolean;
  /** Present once there is a truth table. */
  evaluation?: Evaluation & { review: ReturnType<typeof reviewCurve> };
}

/** The sure resightings are about this many pairs for each group. Copies and bursts are listed right after them. */
const SURE_SHARE = 0.25;

type PathPair = [first: string, second: string, score: number];

/** Every pair of paths once, best first. A burst's pairs stand for all of its photos. There can be millions. */
async function pairsOfPaths(
  { rankings, origins }: Match<'rankings' | 'origins'>,
  options: MatchOptions,
): Promise<Iterable<PathPair>> {
  const { groups, pairs } = await rankings.rankedPairs(options);
  const paths = await origins.paths();
  const members = new Map(
    groups.map((group): [string, string[]] => [group[0].id, group.flatMap(({ image }) => paths[image]).sort()]),
  );
  const cropCounts = rollup(
    [...members.values()].flat(),
    ({ length }) => length,
    (path) => path,
  );
  const hasOtherCrops = (path: string) => cropCounts.get(path)! > 1;

  const place = Math.min(pairs.length - 1, Math.ceil(SURE_SHARE * groups.length));
  const burstScore = place < 0 ? 1 : pairs.at(place).score;
  function* withBursts(): Generator<CropPair> {
    yield* pairs.between(0, place + 1);
    for (const [first] of groups) yield { a: first, b: first, score: burstScore };
    yield* pairs.between(place + 1);
  }
  function* eachOnce(): Generator<PathPair> {
    const listed = new Set<string>();
    for (const { a, b, score } of withBursts()) {
      for (const [first, second] of cross(members.get(a.id)!, members.get(b.id)!)) {
        const key = first < second ? `${first}\n${second}` : `${second}\n${first}`;
        if (first === second || listed.has(key)) continue;
        const mayRecur = a === b || hasOtherCrops(first) || hasOtherCrops(second);
        if (mayRecur) listed.add(key);
        yield [first, second, score];
      }
    }
  }
  return eachOnce();
}

export async function exportRun(parts: RunParts): Promise<Blob> {
  return writeRunFile(await pairsOfPaths(parts, parts.settings.current.options));
}

function evaluateRun(pairs: PathPair[], truth: Map<string, string>): RunReport['evaluation'] {
  const scores = evaluate(pairs, truth);
  return { ...scores, review: reviewCurve(pairs, truth, scores.truePairs, Math.max(2000, truth.size)) };
}

export async function listRuns(parts: RunParts & Match<'stores'>): Promise<RunReport[]> {
  const { stores, settings } = parts;
  const truth = await stores.truth.get();
  const reports = [];
  for (const run of await stores.runs.values()) {
    const evaluation = truth && evaluateRun([...(await pairsOfPaths(parts, run.options))], truth);
    reports.push({ ...run, current: runKey(run.options) === runKey(settings.current.options), evaluation });
  }
  return reports;
}
