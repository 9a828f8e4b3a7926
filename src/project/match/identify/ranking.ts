import { group } from 'd3-array';
import type { Features } from '../../../matching/features.ts';
import { calibrate, rankAnimals, type Calibration, type Trial } from '../../../matching/identify/strength.ts';
import { areComparable } from '../../../matching/views.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import type { OpenIndex } from './desk.ts';
import { featuresOf, type IndexingParts } from './indexing.ts';

const MOST_TRIALS = 40;
/** Among fewer crops, a pair's background is too uncertain to give a probability. */
const FEWEST_PAIRED = 100;

/** By the other crop's id, the scores of a crop's pairs, once the default method has searched with every crop. */
export async function pairScoresOf(
  { rankings, settings }: Match<'rankings' | 'settings'>,
  id: string,
): Promise<Map<string, number>> {
  const { options, matching } = settings.current;
  const scores = new Map<string, number>();
  if (options.method !== 'default' || matching) return scores;
  const { pairs, groups } = await rankings.rankedPairs(options);
  const own = groups.find((burst) => burst.some((crop) => crop.id === id));
  if (!own || groups.length < FEWEST_PAIRED || (await rankings.countUnsearched(options, groups)) > 0) return scores;
  for (const burst of groups) {
    const place = pairs.rankOf(own[0].id, burst[0].id);
    if (place !== undefined) for (const crop of burst) scores.set(crop.id, pairs.at(place).score);
  }
  return scores;
}

/** Each of these animals' best crop, likeliest first. `scores` are as `pairScoresOf` gives them. */
export async function rank(
  { index, numbers, preset }: OpenIndex,
  query: Features,
  animals: Crop[][],
  scores = new Map<string, number>(),
) {
  const numbered = animals.map((crops) => crops.map(({ signature }) => numbers.get(signature) ?? -1));
  const counted = new Set(numbered.flat());
  const counts = (crop: number) => counted.has(crop);
  const paired = new Map(
    animals
      .flat()
      .flatMap(({ id, signature }) => (scores.has(id) ? [[numbers.get(signature) ?? -1, scores.get(id)!]] : [])),
  );
  const ranked = rankAnimals(
    numbered,
    await index.matchMarks(query, counts),
    index.matchEdges(query, counts),
    preset,
    paired,
  );
  return ranked.map(({ animal, place, logOdds }) => ({ crop: animals[animal][place], logOdds }));
}

/**
 * Asks about some of the catalogue's own photos, to see how often a wrong animal looks right. Only the curator's ids are
 * known to be different animals. It is measured again when their photos have doubled.
 */
export async function calibrationOf(parts: IndexingParts & Match<'identities'>, open: OpenIndex): Promise<Calibration> {
  const { graph } = parts.identities;
  const known = parts.crops.searchable().filter(({ id }) => graph.individualOf(id)?.known.length);
  if (known.length < 2) return calibrate([], open.preset);
  if (open.calibration && known.length < 2 * open.calibration.crops) return open.calibration;

  const byAnimal = (crops: Crop[]) => [...group(crops, ({ id }) => graph.of(id)).values()];
  async function trialOf([asked]: Crop[]): Promise<Trial> {
    const others = known.filter(({ photo, view }) => photo !== asked.photo && areComparable(view, asked.view));
    const ranked = await rank(open, await featuresOf(parts, open, asked), byAnimal(others));
    const best = (isOwn: boolean) => ranked.find(({ crop }) => isOwn === (graph.of(crop.id) === graph.of(asked.id)));
    return { own: best(true)?.logOdds ?? -Infinity, stranger: best(false)?.logOdds ?? -Infinity };
  }
  const trials: Trial[] = [];
  await parts.jobs.run('index', (job) => {
    job.describe('Seeing how alike the known animals are');
    return job.each(
      byAnimal(known).slice(0, MOST_TRIALS),
      1,
      async (animal) => void trials.push(await trialOf(animal)),
    );
  });
  open.calibration = { ...calibrate(trials, open.preset), crops: known.length };
  return open.calibration;
}
