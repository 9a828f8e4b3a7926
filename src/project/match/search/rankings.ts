import { greatest } from 'd3-array';
import { pairKey } from '../../../matching/decisions.ts';
import { Identities } from '../../../matching/identities.ts';
import { BURST_SHARE, rankPairs, usesEdges, type MatchOptions } from '../../../matching/methods.ts';
import { PairMap } from '../../../matching/pair-map.ts';
import { symmetrise, withEarlier, type Pair, type Search } from '../../../matching/pairs.ts';
import { areComparable, withFacings } from '../../../matching/views.ts';
import { sizeOf } from '../../../math/box.ts';
import type { MatchSettings } from '../../../storage/schema.ts';
import type { Crop } from '../crops/crop.ts';
import type { Crops } from '../crops/crops.ts';
import type { MatchJournal } from '../journal.ts';
import {
  burstPass,
  descriptorFor,
  earlierPass,
  edgePass,
  layerPasses,
  learnedPass,
  MIRRORED,
  needsSearch,
  runKey,
} from './passes.ts';
import type { PassSearches, SearchLog } from './search-log.ts';

export interface CropPair {
  a: Crop;
  b: Crop;
  score: number;
}

interface Ranking {
  pairs: CropPair[];
  /** The place of the pair of two crops' ids. */
  rankOf: (a: string, b: string) => number | undefined;
}

/** More than any crop's area, so that a group keeps the first crop that it was searched with. */
const SEARCHED_BONUS = 1e12;

/** Only matches between like views are kept. */
function searchesAmong(crops: Crop[], stored: PassSearches): Search[] {
  const numbers = new Map(crops.map(({ signature }, number) => [signature, number]));
  return crops.flatMap(({ signature, view }, crop) => {
    const search = stored.get(signature);
    if (!search) return [];
    const matches = search.others.map((other, i) => ({ crop: numbers.get(other) ?? -1, score: search.scores[i] }));
    const kept = matches.filter((match) => match.crop >= 0 && areComparable(view, crops[match.crop].view));
    return [{ crop, among: search.among, matches: kept }];
  });
}

function asCropPairs(crops: Crop[], pairs: Pair[]): CropPair[] {
  return pairs.map(({ a, b, score }) => ({ a: crops[a], b: crops[b], score }));
}

function ranksAmong(crops: Crop[], pairs: CropPair[]): Ranking['rankOf'] {
  const numbers = new Map(crops.map(({ id }, number) => [id, number]));
  const ranks = new PairMap<number>();
  pairs.forEach(({ a, b }, rank) => ranks.set(numbers.get(a.id)!, numbers.get(b.id)!, rank));
  return (a, b) => (numbers.has(a) && numbers.has(b) ? ranks.get(numbers.get(a)!, numbers.get(b)!) : undefined);
}

/** The keys of pairs in which one photo mirrors the other. A nearly symmetric animal would match, left side to right. */
function mirroredPairs(burstSearches: PassSearches, groups: Crop[][]): Set<string> {
  const firsts = new Map(groups.flatMap((group) => group.map(({ signature }) => [signature + MIRRORED, group[0].id])));
  const pairs = new Set<string>();
  for (const group of groups) {
    for (const { others, scores } of group.flatMap(({ signature }) => burstSearches.get(signature) ?? [])) {
      others.forEach((other, i) => {
        if (scores[i] >= BURST_SHARE && firsts.has(other)) pairs.add(pairKey(group[0].id, firsts.get(other)!));
      });
    }
  }
  return pairs;
}

/** What follows from the searches so far: the groups of copies and bursts, and the pairs in order of score. */
export class Rankings {
  private latest?: Ranking & { stamp: string };

  constructor(
    private readonly crops: Crops,
    private readonly searches: SearchLog,
    private readonly journal: MatchJournal,
    private readonly settings: { readonly current: MatchSettings },
  ) {}

  /** The searches with the learned descriptor, if one is in use, and then those of the method's first layer. */
  private firstPasses(options: MatchOptions): Promise<PassSearches[]> {
    const descriptor = descriptorFor(this.settings.current, options);
    const names = [...(descriptor ? [learnedPass(options, descriptor)] : []), layerPasses(options)[0]];
    return Promise.all(names.map((name) => this.searches.of(name)));
  }

  /**
   * The searches to rank by, for each layer. A learned descriptor's take the place of RootSIFT's once they cover as many
   * of the groups, so there are pairs to review while it is being switched on.
   */
  private async layersInUse(options: MatchOptions, groups: Crop[][]): Promise<PassSearches[]> {
    const covered = (searches: PassSearches) => groups.filter(([{ signature }]) => searches.has(signature)).length;
    const first = greatest(await this.firstPasses(options), covered)!;
    const later = layerPasses(options).slice(1);
    return [first, ...(await Promise.all(later.map((pass) => this.searches.of(pass))))];
  }

  /** Whether any crop has been searched with. */
  async hasSearched(options: MatchOptions): Promise<boolean> {
    return (await this.firstPasses(options)).some(({ size }) => size > 0);
  }

  /** Every searchable crop, in groups of copies and bursts. The first of each group is matched for all of it. */
  async burstGroups(options: MatchOptions): Promise<Crop[][]> {
    const burstSearches = await this.searches.of(burstPass(options.preset));
    const searched = await this.firstPasses(options);
    const crops = this.crops.searchable(options);
    const ids = crops.map(({ id }) => id);
    const { verdicts } = this.journal.state;
    // A person's "different" parts a group; their "same" makes none, since a resighting must be searched for itself.
    const parted = [...verdicts.values()].filter(({ verdict }) => verdict === 'different');
    const bursts = new Identities(ids, parted);
    for (const { a, b, score } of asCropPairs(crops, symmetrise(searchesAmong(crops, burstSearches)))) {
      // An unknown view is not enough here: a group's first crop stands for all of it, and could join left to right.
      if (a.view !== b.view) continue;
      if (score >= BURST_SHARE && verdicts.get(pairKey(a.id, b.id))?.verdict !== 'unsure')
        bursts.add(a.id, b.id, 'same');
    }

    function merit({ signature, box }: Crop): number {
      const { width, height } = sizeOf(box);
      return (searched.some((pass) => pass.has(signature)) ? SEARCHED_BONUS : 0) + width * height;
    }
    const byId = this.crops.byId(options);
    return Array.from(new Set(ids.map((id) => bursts.of(id)!)), (burst) => {
      const members = burst.toSorted().map((id) => byId.get(id)!);
      const best = greatest(members, merit)!;
      return [best, ...members.filter((member) => member !== best)];
    });
  }

  /** How many of these groups still have to be searched with. */
  async countUnsearched(options: MatchOptions, groups: Crop[][]): Promise<number> {
    const lastPass = (await this.layersInUse(options, groups)).at(-1);
    return groups.filter(([{ signature }]) => needsSearch(lastPass.get(signature), groups.length)).length;
  }

  /** The ids of the crops whose group has been searched with. */
  async searchedCrops(options: MatchOptions): Promise<Set<string>> {
    const groups = await this.burstGroups(options);
    const [firstPass] = await this.layersInUse(options, groups);
    const searched = groups.filter(([{ signature }]) => firstPass.has(signature));
    return new Set(searched.flat().map(({ id }) => id));
  }

  /** The pairs of groups' first crops, best first. */
  async rankedPairs(options: MatchOptions): Promise<Ranking & { groups: Crop[][] }> {
    const groups = await this.burstGroups(options);
    const crops = groups.map(([first]) => first);
    const passes = await this.layersInUse(options, groups);
    if (usesEdges(options)) passes.push(await this.searches.of(edgePass(options)));
    const burstSearches = await this.searches.of(burstPass(options.preset));
    const descriptor = descriptorFor(this.settings.current, options);
    const earlier = await this.searches.of(earlierPass(options, descriptor));
    const states = crops.map(({ id, signature, view, facing }) => [id, signature, view, facing].join());
    const stamp = [runKey(options), descriptor?.hash, this.searches.version, ...states].join();
    if (this.latest?.stamp !== stamp) {
      const mirrored = mirroredPairs(burstSearches, groups);
      const searches = passes.map((stored) => searchesAmong(crops, stored));
      const ranked = asCropPairs(
        crops,
        withEarlier(rankPairs(options.method, searches), searchesAmong(crops, earlier)),
      );
      // A chain can join crops that no search would.
      const mayBeOne = ({ a, b }: CropPair) => a.photo !== b.photo && areComparable(a.view, b.view);
      const isMirrored = ({ a, b }: CropPair) => mirrored.size > 0 && mirrored.has(pairKey(a.id, b.id));
      const possible = ranked.filter((pair) => mayBeOne(pair) && !isMirrored(pair));
      const pairs = options.method === 'default' ? withFacings(possible) : possible;
      this.latest = { stamp, pairs, rankOf: ranksAmong(crops, pairs) };
    }
    return { pairs: this.latest.pairs, rankOf: this.latest.rankOf, groups };
  }
}
