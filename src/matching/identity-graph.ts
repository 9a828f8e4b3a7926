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
    const catalogued = [
      ...group(
        [...known].filter(([crop]) => present.has(crop)),
        ([, id]) => id,
      ).values(),
    ].flatMap(([[a], ...others]) => others.map(([b]): Link => ({ a, b, verdict: 'same', times: 0 })));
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
      let individual = this.byCrops.get(members);
      // An animal has no id only while the crop that it rests on is removed.
      if (!individual)
        this.individuals.push((individual = { id: id || crop.slice(0, 6), aliases: [], known: [], crops: members }));
      else if (id && id !== individual.id && !individual.aliases.includes(id)) individual.aliases.push(id);
      if (taken.has(id) && !individual.known.includes(id)) individual.known.push(id);
      this.byCrops.set(members, individual);
    }
  }

  individualOf(crop: string): Individual | undefined {
    return this.byCrops.get(this.of(crop)!);
  }

  /** The verdicts of "same" that hold an animal together. */
  linksOf(crop: string): Link[] {
    return this.links.filter(({ a }) => this.of(a) === this.of(crop));
  }

  /** For each conflict, the link most worth another look. `chanceOf` is that of a pair being one animal. */
  contradictions(chanceOf: (a: string, b: string) => number): Contradiction[] {
    const strength = ({ a, b, verdict, times }: Link) =>
      times === 0 ? CATALOGUED : times - 1 + (verdict === 'same' ? chanceOf(a, b) : 1 - chanceOf(a, b));
    return this.conflicts.map(([from, to]) => {
      const links = this.linksOf(from);
      const paths = new Map<string, Link[]>([[from, []]]);
      for (const [crop, path] of paths) {
        for (const link of links) {
          const other = link.a === crop ? link.b : link.b === crop ? link.a : crop;
          if (!paths.has(other)) paths.set(other, [...path, link]);
        }
      }
      const path = paths.get(to)!;
      const denial = this.state.verdicts.get(pairKey(from, to));
      const chain = path.reduce((crops, { a, b }) => [...crops, crops.at(-1) === a ? b : a], [from]);
      return { chain, weakest: least(denial?.verdict === 'different' ? [denial, ...path] : path, strength)! };
    });
  }
}
