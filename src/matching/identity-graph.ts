import { group, least } from 'd3-array';
import { pairKey, type Judged, type MatchState } from './decisions.ts';
import { Identities } from './identities.ts';
import { individualIn, isCurated, type Individual } from './record/individual.ts';

/** `times` is 0 for two crops that were put into one individual directly, with no verdict. */
export type Link = Judged & { times: number };

export interface Contradiction {
  /** The two that cannot be one animal, and the crops through which they are joined, ends included. */
  chain: string[];
  weakest: Link;
}

/** A catalogue's word weighs as much as a sure verdict that was given twice. */
const CATALOGUED = 2;

const linkAll = ([a, ...others]: string[]) => others.map((b): Link => ({ a, b, verdict: 'same', times: 0 }));

/** The fewest links that lead from one crop to another, by breadth-first search. */
function shortestPath(links: Link[], from: string, to: string): Link[] | undefined {
  const paths = new Map<string, Link[]>([[from, []]]);
  for (const [crop, path] of paths) {
    for (const link of links) {
      if (link.a !== crop && link.b !== crop) continue;
      const other = link.a === crop ? link.b : link.a;
      if (!paths.has(other)) paths.set(other, [...path, link]);
    }
  }
  return paths.get(to);
}

function listIndividuals({ register }: MatchState, present: Set<string>): Individual[] {
  const heads = [...register.entries.values()].filter(({ mergedInto }) => !mergedInto);
  const all = heads.map(({ key }) => individualIn(register, key, (crop) => present.has(crop)));
  const mothers = new Set(all.flatMap(({ mother, disputed }) => disputed.mother ?? mother));
  return all.filter((one) => one.crops.length > 0 || isCurated(one) || mothers.has(one.key));
}

/** The catalogue's individuals beside the verdicts: what is known of any pair, and where the two disagree. */
export class IdentityGraph extends Identities {
  /** One that has lost its last photo is still listed, unless nothing else is known of it. */
  readonly individuals: Individual[];
  private readonly byKey: Map<string, Individual>;

  constructor(
    crops: Iterable<string>,
    private readonly state: MatchState,
  ) {
    const present = new Set(crops);
    const individuals = listIndividuals(state, present);
    const denials = [...state.verdicts.values()].filter(({ verdict }) => verdict === 'different');
    super(present, [...individuals.flatMap((one) => linkAll(one.crops)), ...denials]);
    this.individuals = individuals;
    this.byKey = new Map(individuals.map((one) => [one.key, one]));
  }

  individualOf(crop: string): Individual | undefined {
    const head = this.of(crop) && this.state.register.headOfCrop(crop);
    return head && this.byKey.get(head.key);
  }

  /** By the key of any of its entries, or by any of its crops. */
  find(keyOrCrop: string): Individual | undefined {
    const { register } = this.state;
    return register.entries.has(keyOrCrop)
      ? this.byKey.get(register.head(keyOrCrop).key)
      : this.individualOf(keyOrCrop);
  }

  /** Whether calling a pair the same would merge two individuals, or put back a crop that was taken out of one. */
  needsCloseLook(a: string, b: string): boolean {
    const { register } = this.state;
    const first = this.individualOf(a);
    const second = this.individualOf(b);
    if (first && second) return first !== second;
    const left = register.takenOutOf.get(first ? b : a);
    return left !== undefined && register.head(left).key === (first ?? second)?.key;
  }

  /** What holds an animal together: verdicts of "same", and crops that were put into one entry directly. */
  linksOf(crop: string): Link[] {
    const { verdicts, register } = this.state;
    const members = this.of(crop) ?? [];
    const direct = members.filter((member) => register.assignments.get(member)?.isDirect);
    const entries = [...group(direct, (member) => register.assignments.get(member)!.individual).values()];
    const isInside = ({ a, b }: Judged) => this.of(a) === members && this.of(b) === members;
    const matches = [...verdicts.values()].filter((pair) => pair.verdict === 'same' && isInside(pair));
    return [...entries.flatMap(linkAll), ...matches];
  }

  /** For each conflict, the link most worth another look. `probabilityOf` is that of a pair being one animal. */
  contradictions(probabilityOf: (a: string, b: string) => number): Contradiction[] {
    function strength({ a, b, verdict, times }: Link): number {
      if (times === 0) return CATALOGUED;
      const same = probabilityOf(a, b);
      return times - 1 + (verdict === 'same' ? same : 1 - same);
    }
    return this.conflicts.map(([from, to]) => {
      // After a split or a merge by hand, nothing but the catalogue may join the two.
      const path = shortestPath(this.linksOf(from), from, to) ?? linkAll([from, to]);
      const denial = this.state.verdicts.get(pairKey(from, to));
      const chain = path.reduce((crops, { a, b }) => [...crops, crops.at(-1) === a ? b : a], [from]);
      return { chain, weakest: least(denial?.verdict === 'different' ? [denial, ...path] : path, strength)! };
    });
  }
}
