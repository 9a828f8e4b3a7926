import { greatest } from 'd3-array';
import { pairKey } from '../../../matching/decisions.ts';
import { Identities } from '../../../matching/identities.ts';
import {
  BURST_SHARE,
  layersOf,
  rankPairs,
  REVISION,
  usesEdges,
  type MatchOptions,
  type Preset,
} from '../../../matching/methods.ts';
import { symmetrise, type Pair, type Search } from '../../../matching/pairs.ts';
import { sizeOf } from '../../../math/box.ts';
import type { StoredSearch } from '../../../storage/schema.ts';
import type { Crop, MatchProject } from '../match-project.ts';

export interface CropPair {
  a: Crop;
  b: Crop;
  score: number;
}

export const runKey = ({ preset, method, m, trials, tolerance, recall, mask }: MatchOptions): string =>
  [REVISION, preset, method, m, trials, tolerance, recall, ...(mask === false ? [] : ['mask'])].join();

export const passesOf = (options: MatchOptions): string[] =>
  [...layersOf(options.method), ...(usesEdges(options) ? ['edges'] : [])].map((layer) => `${runKey(options)} ${layer}`);

export const burstPass = (preset: Preset): string => `${REVISION},${preset} bursts`;

/** Ends the signature of a crop's mirror image, which the search for copies looks through too. */
export const MIRRORED = ' mirrored';

export const activeCrops = (project: MatchProject, options = project.settings.options): Crop[] =>
  [...project.cropsFor(options).values()].filter(({ aside }) => !aside);

/** A search made when the collection was under half its size now says too little about rank. */
export const needsSearch = (search: StoredSearch | undefined, crops: number): boolean =>
  !search || 2 * search.size < crops;

function searchesAmong(crops: Crop[], stored: Map<string, StoredSearch>): Search[] {
  const numbers = new Map(crops.map(({ signature }, number) => [signature, number]));
  return crops.flatMap(({ signature }, crop) => {
    const search = stored.get(signature);
    if (!search) return [];
    const matches = search.others.map((other, i) => ({ crop: numbers.get(other) ?? -1, score: search.scores[i] }));
    return [{ crop, among: search.among, matches: matches.filter((match) => match.crop >= 0) }];
  });
}

const named = (crops: Crop[], pairs: Pair[]) => pairs.map(({ a, b, score }) => ({ a: crops[a], b: crops[b], score }));

/** Every active crop, in groups of copies and bursts. The first of each group is matched for all of it. */
export async function burstGroups(project: MatchProject, options: MatchOptions): Promise<Crop[][]> {
  const stored = await project.searches.of(burstPass(options.preset));
  const searched = await project.searches.of(passesOf(options)[0]);
  const crops = activeCrops(project, options);
  const { verdicts } = project.journal.state;
  // A person's "different" parts a group; their "same" makes none, since a resighting must be searched for itself.
  const bursts = new Identities(
    crops.map(({ id }) => id),
    [...verdicts.values()].filter(({ verdict }) => verdict === 'different'),
  );
  for (const { a, b, score } of named(crops, symmetrise(searchesAmong(crops, stored)))) {
    if (score >= BURST_SHARE && verdicts.get(pairKey(a.id, b.id))?.verdict !== 'unsure') bursts.add(a.id, b.id, 'same');
  }

  const merit = ({ signature, box }: Crop) =>
    (searched.has(signature) ? 1e12 : 0) + sizeOf(box).width * sizeOf(box).height;
  return [...new Set(crops.map(({ id }) => bursts.of(id)!))].map((burst) => {
    const members = burst.toSorted().map((id) => project.cropsFor(options).get(id)!);
    const best = greatest(members, merit)!;
    return [best, ...members.filter((member) => member !== best)];
  });
}

/** How many crops still have to be searched with. */
export async function countUnsearched(project: MatchProject, groups: Crop[][]): Promise<number> {
  const { options } = project.settings;
  const stored = await project.searches.of(passesOf(options)[layersOf(options.method).length - 1]);
  return groups.filter(([{ signature }]) => needsSearch(stored.get(signature), groups.length)).length;
}

/** An animal that is nearly symmetric would match its own mirrored photo, left side to right, so such pairs are named. */
async function mirroredPairs(project: MatchProject, preset: Preset, groups: Crop[][]): Promise<Set<string>> {
  const stored = await project.searches.of(burstPass(preset));
  const firsts = new Map(groups.flatMap((group) => group.map(({ signature }) => [signature + MIRRORED, group[0].id])));
  const pairs = new Set<string>();
  for (const group of groups) {
    for (const { others, scores } of group.flatMap(({ signature }) => stored.get(signature) ?? [])) {
      others.forEach(
        (other, i) =>
          scores[i] >= BURST_SHARE && firsts.has(other) && pairs.add(pairKey(group[0].id, firsts.get(other)!)),
      );
    }
  }
  return pairs;
}

interface Ranking {
  pairs: CropPair[];
  /** Each pair's place, by its key. */
  ranks: Map<string, number>;
}

const rankings = new WeakMap<MatchProject, Ranking & { stamp: string }>();

/** The pairs of groups' first crops, best first, from whatever has been searched so far. */
export async function rankedPairs(
  project: MatchProject,
  options: MatchOptions,
): Promise<Ranking & { groups: Crop[][] }> {
  const groups = await burstGroups(project, options);
  const crops = groups.map(([first]) => first);
  const passes = await Promise.all(passesOf(options).map((pass) => project.searches.of(pass)));
  const stamp = [runKey(options), project.searches.version, ...crops.map(({ id, signature }) => id + signature)].join();
  if (rankings.get(project)?.stamp !== stamp) {
    const mirrored = await mirroredPairs(project, options.preset, groups);
    const ranked = rankPairs(
      options.method,
      passes.map((stored) => searchesAmong(crops, stored)),
    );
    const pairs = named(crops, ranked).filter(({ a, b }) => !mirrored.has(pairKey(a.id, b.id)));
    rankings.set(project, { stamp, pairs, ranks: new Map(pairs.map(({ a, b }, rank) => [pairKey(a.id, b.id), rank])) });
  }
  return { ...rankings.get(project)!, groups };
}
