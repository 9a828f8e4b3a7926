import type { Features } from '../../../matching/features.ts';
import { cautionFrom, rankAnimals } from '../../../matching/identify/strength.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import { comparedWith } from './animals.ts';
import type { OpenIndex } from './desk.ts';
import { featuresOf, type IndexingParts } from './indexing.ts';

/** How many of the catalogue's animals are tried as strangers. */
const MOST_STRANGERS = 40;

/** Each of these animals' best crop, likeliest first. */
export async function rank({ index, numbers }: OpenIndex, query: Features, animals: Crop[][]) {
  const numbered = animals.map((crops) => crops.map(({ signature }) => numbers.get(signature) ?? -1));
  const counted = new Set(numbered.flat());
  const counts = (crop: number) => counted.has(crop);
  const ranked = rankAnimals(numbered, await index.matchMarks(query, counts), index.matchEdges(query, counts));
  return ranked.map(({ animal, place, logOdds }) => ({ crop: animals[animal][place], logOdds }));
}

/**
 * Asks about some of the catalogue's own photos as if their animal were not in it, to see how often a wrong one would
 * look right. Only the curator's ids are known to be different animals. It is measured again when those have doubled.
 */
export async function cautionOf(parts: IndexingParts & Match<'identities'>, open: OpenIndex): Promise<number> {
  const { graph } = parts.identities;
  const isKnown = ({ id }: Crop) => (graph.individualOf(id)?.known ?? []).length > 0;
  const known = [
    ...new Map(
      parts.crops
        .active()
        .filter(isKnown)
        .map((crop) => [graph.of(crop.id), crop]),
    ).values(),
  ];
  if (known.length < 2) return 0;
  if (open.caution && known.length < 2 * open.caution.animals) return open.caution.logOdds;

  const strangers: number[] = [];
  await parts.jobs.run('index', (job) => {
    job.describe('Seeing how alike the known animals are');
    return job.each(known.slice(0, MOST_STRANGERS), 1, async (crop) => {
      const others = comparedWith(parts, crop.id).filter(([first]) => isKnown(first));
      const ranked = await rank(open, await featuresOf(parts, open, crop), others);
      strangers.push(ranked.at(0)?.logOdds ?? -Infinity);
    });
  });
  open.caution = { logOdds: cautionFrom(strangers), animals: known.length };
  return open.caution.logOdds;
}
