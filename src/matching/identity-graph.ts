import { group, least } from 'd3-array';
import { pairKey, type Judged, type MatchState } from './decisions.ts';
import { Identities } from './identities.ts';

export interface Individual {
  id: string;
  /** The ids that merges have retired. */
  aliases: string[];
  /** Those of its ids that come from an existing catalogue. More than one needs the curator's eye. */
  known: string[];
  crops: string[];
}

/** `times` is 0 for what an existing catalogue says. */
export type Link = Judged & { times: number };

export interface Contradiction {
  /** The two that cannot be one animal, and the crops through which they are joined, ends included. */
  chain: string[];
  weakest: Link;
}

/** A catalogue's word weighs as much as a sure verdict that was given twice. */
const CATALOGUED = 2;

/** Joins the crops that an existing catalogue gives one id. */
function catalogueLinks(known: Map<string, string>, present: Set<string>): Link[] {
  const crops = [...known.keys()].filter((crop) => present.has(crop));
  const animals = [...group(crops, (crop) => known.get(crop)).values()];
  return animals.flatMap(([a, ...others]) => others.map((b): Link => ({ a, b, verdict: 'same', times: 0 })));
}

/** The fewest links that lead from one crop to another, by breadth-first search. */
function shortestPath(links: Link[], from: string, to: string): Link[] {
  const paths = new Map<string, Link[]>([[from, []]]);
  for (const [crop, path] of paths) {
    for (const link of links) {
      if (link.a !== crop && link.b !== crop) continue;
      const other = link.a === crop ? link.b : link.a;
      if (!paths.has(other)) paths.set(other, [...path, link]);
    }
  }
  return paths.get(to)!;
}

/** The individuals that follow from the verdicts and an existing catalogue, and where those disagree. */
export class IdentityGraph extends Identities {
  readonly individuals: Individual[] = [];
  private readonly byCrops = new Map<string[], Individual>();
  private readonly links: Link[];

  constructor(
    crops: Iterable<string>,
    private readonly state: MatchState,
  ) {
    const present = new Set(crops);
    const { known, given, declaredNew } = state.numbering;
    const catalogued = catalogueLinks(known, present);
    const links = [...catalogued, ...state.verdicts.values()].filter(({ a, b }) => present.has(a) && present.has(b));
    super(present, links);
    this.links = links.filter(({ verdict }) => verdict === 'same');

    // A catalogue that came later may have taken an id that was given here.
    const taken = new Set(known.values());
    const ids = [...known, ...Array.from(given, ([crop, id]) => [crop, taken.has(id) ? `${id} (new)` : id])];
    const unnumbered = this.links.map(({ a }) => [a, '']);
    for (const [crop, id] of [...ids, ...unnumbered]) {
      const members = this.of(crop);
      if (!members || !(members.length > 1 || known.has(crop) || declaredNew.has(crop))) continue;
      // An animal has no id only while the crop that it rests on is removed.
      const individual = this.byCrops.get(members) ?? this.addIndividual(id || crop.slice(0, 6), members);
      if (id && id !== individual.id && !individual.aliases.includes(id)) individual.aliases.push(id);
      if (taken.has(id) && !individual.known.includes(id)) individual.known.push(id);
    }
  }

  private addIndividual(id: string, crops: string[]): Individual {
    const individual = { id, aliases: [], known: [], crops };
    this.individuals.push(individual);
    this.byCrops.set(crops, individual);
    return individual;
  }

  individualOf(crop: string): Individual | undefined {
    return this.byCrops.get(this.of(crop)!);
  }

  /** The verdicts of "same" that hold an animal together. */
  linksOf(crop: string): Link[] {
    return this.links.filter(({ a }) => this.of(a) === this.of(crop));
  }

  /** For each conflict, the link most worth another look. `probabilityOf` is that of a pair being one animal. */
  contradictions(probabilityOf: (a: string, b: string) => number): Contradiction[] {
    function strength({ a, b, verdict, times }: Link): number {
      if (times === 0) return CATALOGUED;
      const same = probabilityOf(a, b);
      return times - 1 + (verdict === 'same' ? same : 1 - same);
    }
    return this.conflicts.map(([from, to]) => {
      const path = shortestPath(this.linksOf(from), from, to);
      const denial = this.state.verdicts.get(pairKey(from, to));
      const chain = path.reduce((crops, { a, b }) => [...crops, crops.at(-1) === a ? b : a], [from]);
      return { chain, weakest: least(denial?.verdict === 'different' ? [denial, ...path] : path, strength)! };
    });
  }
}
