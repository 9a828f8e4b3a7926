import { uniqBy } from 'es-toolkit';
import { pairKey } from '../../../matching/decisions.ts';
import { likelyDuplicates, type CataloguedPair } from '../../../matching/duplicates.ts';
import type { Crop } from '../crops/crop.ts';
import { openBurstPairs, type ProbabilityParts } from '../review/open-pairs.ts';

type Pair = { a: Crop; b: Crop };

/** For each pair of the curator's ids that may be one animal, the two crops that are most alike. */
export async function duplicateIds(parts: ProbabilityParts): Promise<Pair[]> {
  const { graph } = parts.identities;
  const catalogued = graph.individuals.filter(({ known }) => known.length > 0);
  if (catalogued.length < 2) return [];
  const idOfCrop = new Map(catalogued.flatMap(({ id, crops }) => crops.map((crop) => [crop, id])));
  const { pairs, groups } = await parts.rankings.rankedPairs(parts.settings.current.options);

  function asCatalogued({ a, b }: Pair): CataloguedPair {
    const first = idOfCrop.get(a.id);
    const second = idOfCrop.get(b.id);
    return {
      ids: first && second ? [first, second] : undefined,
      answer: graph.known(a.id, b.id) ?? parts.journal.state.verdicts.get(pairKey(a.id, b.id))?.verdict,
    };
  }
  // Copies of one photo are not ranked, and are the plainest duplicates of all.
  const copies = openBurstPairs(parts, groups).filter((pair) => asCatalogued(pair).ids);
  const ranks = likelyDuplicates((rank) => asCatalogued(pairs.at(rank)), pairs.length, groups.length);
  const alike = ranks.map((rank) => pairs.at(rank));
  return uniqBy([...copies, ...alike], (pair) => pairKey(...asCatalogued(pair).ids!));
}
