import type { Match } from '../parts.ts';

export type CandidateParts = Match<'rankings' | 'settings' | 'identities'>;

const CANDIDATES = 10;

/** The individuals that a crop may be, best first, each by its best pair. With a catalogue, only its individuals count. */
export async function candidatesFor({ rankings, settings, identities }: CandidateParts, id: string): Promise<string[]> {
  const { pairs, groups } = await rankings.rankedPairs(settings.current.options);
  const { graph } = identities;
  const hasCatalogue = graph.individuals.some(({ known }) => known.length > 0);
  const groupsByFirst = new Map(groups.map((group) => [group[0].id, group]));
  const ownGroups = groups.filter((group) => group.some((crop) => graph.of(crop.id) === graph.of(id)));
  const own = new Set(ownGroups.map(([first]) => first.id));

  const bestByAnimal = new Map<string[], string>();
  function offerGroup(first: string): void {
    for (const { id: other } of groupsByFirst.get(first)!) {
      const animal = graph.of(other)!;
      const isEligible = !hasCatalogue || graph.individualOf(other);
      if (isEligible && !graph.known(id, other) && !bestByAnimal.has(animal)) bestByAnimal.set(animal, other);
    }
  }

  for (const first of own) offerGroup(first);
  for (const { a, b } of pairs) {
    if (bestByAnimal.size >= CANDIDATES) break;
    if (own.has(a.id) !== own.has(b.id)) offerGroup(own.has(a.id) ? b.id : a.id);
  }
  return [...bestByAnimal.values()].slice(0, CANDIDATES);
}
