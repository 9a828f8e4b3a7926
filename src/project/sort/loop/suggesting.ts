import { group, range, sort, sum } from 'd3-array';
import { takeRows } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { groupIndices, labelGroups } from '../../../sorting/label-groups.ts';
import { EXACT_UP_TO, neighbourGraph } from '../../../sorting/neighbour-graph.ts';
import { suggestLabels, VOTERS } from '../../../sorting/prelabel.ts';
import { nearestFirst } from '../../../sorting/ranking.ts';
import type { Proposal } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import { nearestLabels } from '../labels/nearest-labels.ts';
import { columnByImage } from '../labels/objects.ts';
import { CATEGORY, STATUS } from '../labels/taxa.ts';
import type { Sort } from '../parts.ts';
import { clusterable, countClusterable } from './unsorted.ts';
import { propose } from './validating.ts';

type Suggesting = Sort<'images' | 'journal' | 'features' | 'machine' | 'rounds' | 'jobs'>;
type Hinted = Sort<'images' | 'journal' | 'metadata'>;

interface Suggestion {
  image: number;
  into?: string;
}

function inPages<Item>(items: Item[], size: number): Item[][] {
  return range(0, items.length, size).map((start) => items.slice(start, start + size));
}

/** Pages of one label each. The suggestions come surest first, and the pages go by their middle one. */
function pagesOf(suggestions: Suggestion[], size: number): Proposal[] {
  const ranksByLabel = group(suggestions.keys(), (rank) => suggestions[rank].into);
  const pages = [...ranksByLabel.values()].flatMap((ranks) => inPages(ranks, size));
  return sort(pages, (ranks) => ranks[Math.floor(ranks.length / 2)]).map((ranks) => ({
    into: suggestions[ranks[0]].into,
    images: Uint32Array.from(ranks, (rank) => suggestions[rank].image),
  }));
}

function suggest(parts: Suggesting, find: (job: Job) => Promise<Suggestion[]>): Promise<void> {
  if (countClusterable(parts) === 0) throw new Error('There are no unsorted images ready to label.');
  if (parts.journal.state.sorted === 0)
    throw new Error('Label some images first: approve clusters, or use folder names as labels.');
  return parts.jobs.run('cluster', async (job) =>
    propose(parts, 'suggest', pagesOf(await find(job), parts.rounds.pageSize)),
  );
}

/** Suggests labels for the dense regions that the images labelled so far clearly dominate. */
export function prelabel(parts: Suggesting & Sort<'settings'>): Promise<void> {
  const { images, features, settings, machine, journal } = parts;
  return suggest(parts, async (job) => {
    const { space } = features;
    const embedded = images.inKeyOrder((image) => space.has(image));
    // In a small collection a class is smaller than the usual neighbourhood.
    const voters = Math.min(VOTERS, Math.ceil(Math.sqrt(embedded.length) / 2));
    const points = takeRows(await space.vectors(), embedded);
    const graph = await neighbourGraph(await machine.compute(), points, voters + 1, {
      exact: embedded.length <= EXACT_UP_TO,
      random: seededRandom(settings.current.seed),
      onProgress: job.reportShare,
    });
    const groups = labelGroups(journal.state);
    const found = suggestLabels(graph, groupIndices(journal.state, groups, embedded))
      .filter(({ point, label }) => journal.state.canOffer(groups[label].clusters[0], embedded[point]))
      .map(({ point, label }) => ({ image: embedded[point], into: groups[label].clusters[0].id }));
    if (found.length === 0)
      throw new Error('No label clearly dominates any unsorted region. Cluster instead, or sort by nearest label.');
    return found;
  });
}

/** Every unsorted image is offered to its nearest label that has not rejected it. */
export function sortRemainder(parts: Suggesting): Promise<void> {
  return suggest(parts, async (job) => {
    const unsorted = clusterable(parts);
    const options = { honourRejections: true, onProgress: job.reportShare };
    const { groups, labels, distances } = await nearestLabels(parts, unsorted, 1, options);
    return Array.from(nearestFirst(distances), (index) => ({
      image: unsorted[index],
      into: groups[labels[index]]?.clusters[0].id,
    }));
  });
}

/** The unsorted images that came with a predicted or dubious label, by that label, commonest first. */
async function hintsOf(parts: Hinted): Promise<[hint: string, images: number[]][]> {
  const categories = await columnByImage(parts, CATEGORY);
  const statuses = await columnByImage(parts, STATUS);
  const { owners } = parts.journal.state;
  const hinted = parts.images.inKeyOrder(
    (image) => !owners[image] && !!categories[image] && !/validated/i.test(statuses[image] ?? ''),
  );
  const byHint = group(hinted, (image) => categories[image]!);
  return sort(byHint, ([, images]) => -images.length);
}

export async function countHints(parts: Hinted): Promise<number> {
  if (!(await parts.metadata.names()).includes(STATUS)) return 0;
  return sum(await hintsOf(parts), ([, images]) => images.length);
}

/** Offers those labels for validation, a page at a time. */
export async function proposeHints(parts: Hinted & Sort<'rounds'>): Promise<void> {
  const pages = (await hintsOf(parts)).flatMap(([hint, images]) =>
    inPages(images, parts.rounds.pageSize).map((page) => ({ hint, images: Uint32Array.from(page) })),
  );
  await propose(parts, 'suggest', pages);
}
