import { greatest } from 'd3-array';
import { pairKey } from '../../../matching/decisions.ts';
import { Identities } from '../../../matching/identities.ts';
import { BURST_SHARE, rankPairs, usesEdges, type MatchOptions } from '../../../matching/methods.ts';
import { symmetrise, withEarlier, type Search } from '../../../matching/pairs.ts';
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
import { RankedPairs } from './ranked-pairs.ts';
import type { PassSearches, SearchLog } from './search-log.ts';

/** More than any crop's area, so that a group keeps the first crop that it was searched with. */
const SEARCHED_BONUS = 1e12;

/** Only matches between like views are kept. */
function searchesAmong(crops: Crop[], stored: PassSearches): Search[] {
  const numbers = new Map(crops.map(({ signature }, number) => [signature, number]));
  return crops.flatMap(({ signature, view }, crop) => {
    const search = stored.get(signature);
    if (!search) return [];
    const { among, others, scores } = search;
    // Listed on demand, since all the searches' matches together are millions.
    function* matches() {
      for (let i = 0; i < others.length; i++) {
        const other = numbers.get(others[i]);
        if (other !== undefined && areComparable(view, crops[other].view)) yield { crop: other, score: scores[i] };
      }
    }
    return [{ crop, among, matches: { [Symbol.iterator]: matches } }];
  });
}

/** By a group's first crop, those of the groups that mirror it. A nearly symmetric animal would match, left side to right. */
function mirrorsAmong(burstSearches: PassSearches, groups: Crop[][]): Map<Crop, Crop[]> {
  const firsts = new Map(groups.flatMap((group) => group.map(({ signature }) => [signature + MIRRORED, group[0]])));
  const mirrors = new Map<Crop, Crop[]>();
  for (const group of groups) {
    const found = group
      .flatMap(({ signature }) => burstSearches.get(signature) ?? [])
      .flatMap(({ others, scores }) => others.filter((_, i) => scores[i] >= BURST_SHARE))
      .flatMap((other) => firsts.get(other) ?? []);
    if (found.length > 0) mirrors.set(group[0], found);
  }
  return mirrors;
}

/** What follows from the searches so far: the groups of copies and bursts, and the pairs in order of score. */
export class Rankings {
  private latest?: { stamp: string; pairs: RankedPairs };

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
    for (const pair of symmetrise(searchesAmong(crops, burstSearches)).bestFirst()) {
      const [a, b] = [crops[pair.a], crops[pair.b]];
      // An unknown view is not enough here: a group's first crop stands for all of it, and could join left to right.
      if (a.view !== b.view) continue;
      if (pair.score >= BURST_SHARE && verdicts.get(pairKey(a.id, b.id))?.verdict !== 'unsure')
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
  async rankedPairs(options: MatchOptions): Promise<{ pairs: RankedPairs; groups: Crop[][] }> {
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
      const mirrored = mirrorsAmong(burstSearches, groups);
      const searches = passes.map((stored) => searchesAmong(crops, stored));
      const scored = withEarlier(rankPairs(options.method, searches), searchesAmong(crops, earlier));
      // A chain can join crops that no search would.
      const mayBeOne = (a: Crop, b: Crop) => a.image !== b.image && areComparable(a.view, b.view);
      const isMirrored = (a: Crop, b: Crop) => mirrored.get(a)?.includes(b) || mirrored.get(b)?.includes(a);
      const possible = scored.filter((_, a, b) => mayBeOne(crops[a], crops[b]) && !isMirrored(crops[a], crops[b]));
      const table = options.method === 'default' ? withFacings(possible, crops) : possible;
      this.latest = { stamp, pairs: new RankedPairs(crops, table) };
    }
    return { pairs: this.latest.pairs, groups };
  }
}
