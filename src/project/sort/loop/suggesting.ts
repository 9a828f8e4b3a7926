import { group, range, sum } from 'd3-array';
import { excluding, withResident } from '../../../math/compute.ts';
import { takeRows } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { EXACT_UP_TO, neighbourGraph, QUERIES_AT_ONCE } from '../../../sorting/neighbour-graph.ts';
import { suggestLabels, VOTERS } from '../../../sorting/prelabel.ts';
import { nearestFirst } from '../../../sorting/ranking.ts';
import type { Proposal } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import { clusterable, countClusterable, propose, rejectionsOf, reporter } from './clustering.ts';
import { labelNumbers, labelsOf } from '../labels/labels.ts';
import { columnByImage } from '../labels/objects.ts';
import type { SortProject } from '../sort-project.ts';
import { CATEGORY, STATUS } from '../labels/taxa.ts';

/** A large cluster's edge is outlined well enough by this many of its members. */
const MEMBERS_COMPARED = 200;

/** Pages of one label each. The items come surest first, and so do the pages. */
function pagesOf(project: SortProject, items: { image: number; into?: string }[]): Proposal[] {
  const size = project.pageSize;
  const pages = [...group(items.keys(), (place) => items[place].into)].flatMap(([into, places]) =>
    range(0, places.length, size).map((start) => ({ into, places: places.slice(start, start + size) })),
  );
  const middle = ({ places }: (typeof pages)[number]) => places[places.length >> 1];
  return pages
    .sort((a, b) => middle(a) - middle(b))
    .map(({ into, places }) => ({ into, images: Uint32Array.from(places, (place) => items[place].image) }));
}

function suggest(project: SortProject, find: (job: Job) => Promise<{ image: number; into?: string }[]>): Promise<void> {
  if (countClusterable(project) === 0) throw new Error('There are no unsorted images ready to label.');
  if (project.journal.state.sorted === 0)
    throw new Error('Label some images first: approve clusters, or use folder names as labels.');
  return project.jobs.runOnce('cluster', async (job) => propose(project, 'suggest', pagesOf(project, await find(job))));
}

/** Suggests labels for the dense regions that the images labelled so far clearly dominate. */
export function prelabel(project: SortProject): Promise<void> {
  const { images, space, settings, machine } = project;
  return suggest(project, async (job) => {
    const embedded = images.inKeyOrder((image) => space.has(image));
    const options = {
      exact: embedded.length <= EXACT_UP_TO,
      random: seededRandom(settings.seed),
      onProgress: reporter(job),
    };
    // In a small collection a class is smaller than the usual neighbourhood.
    const voters = Math.min(VOTERS, Math.ceil(Math.sqrt(embedded.length) / 2));
    const graph = await neighbourGraph(
      await machine.compute(),
      takeRows(await space.vectors(), embedded),
      voters + 1,
      options,
    );
    const labels = labelsOf(project);
    const found = suggestLabels(graph, labelNumbers(project, labels, embedded))
      .filter(({ point, label }) => !labels[label].clusters.some(({ rejected }) => rejected.has(embedded[point])))
      .map(({ point, label }) => ({ image: embedded[point], into: labels[label].clusters[0].id }));
    if (found.length === 0)
      throw new Error('No label clearly dominates any unsorted region. Cluster instead, or sort by nearest label.');
    return found;
  });
}

async function hintsOf(project: SortProject): Promise<[hint: string, images: number[]][]> {
  const [categories, statuses] = [await columnByImage(project, CATEGORY), await columnByImage(project, STATUS)];
  const { owners } = project.journal.state;
  const hinted = project.images.inKeyOrder(
    (image) => !owners[image] && !!categories[image] && !/validated/i.test(statuses[image] ?? ''),
  );
  return [...group(hinted, (image) => categories[image]!)].sort((a, b) => b[1].length - a[1].length);
}

/** How many unsorted images came with a predicted or dubious label. */
export async function countHints(project: SortProject): Promise<number> {
  return (await project.metadata.names()).includes(STATUS)
    ? sum(await hintsOf(project), ([, { length }]) => length)
    : 0;
}

/** Offers those labels for validation, a page at a time. */
export async function proposeHints(project: SortProject): Promise<void> {
  const size = project.pageSize;
  const pages = (await hintsOf(project)).flatMap(([hint, images]) =>
    range(0, images.length, size).map((start) => ({
      hint,
      images: Uint32Array.from(images.slice(start, start + size)),
    })),
  );
  await propose(project, 'suggest', pages);
}

/** The nearest labelled images to each of these, from labels that have not rejected it. */
export async function nearestLabels(
  project: SortProject,
  asked: Uint32Array,
  k: number,
  honourRejections: boolean,
  job?: Job,
) {
  const { images, space, journal, machine } = project;
  const labels = labelsOf(project);
  const taken: number[] = [];
  const members = images
    .inKeyOrder((image) => space.has(image) && journal.state.owners[image] > 0)
    .filter((image) => {
      const owner = journal.state.owners[image];
      return (taken[owner] = (taken[owner] ?? 0) + 1) <= MEMBERS_COMPARED;
    });
  const groups = labelNumbers(project, labels, members);
  const clusters = labels.flatMap(({ clusters }, label) => clusters.map((cluster) => ({ cluster, label })));
  const rejections = rejectionsOf(asked, honourRejections ? clusters.map(({ cluster }) => cluster) : []);

  const vectors = await space.vectors();
  const found = { labels: new Int32Array(asked.length * k), distances: new Float32Array(asked.length * k) };
  await withResident(await machine.compute(), takeRows(vectors, members), async (resident) => {
    for (let first = 0; first < asked.length; first += QUERIES_AT_ONCE) {
      if (job) reporter(job)(first / asked.length);
      const batch = asked.subarray(first, first + QUERIES_AT_ONCE);
      const lists = Array.from(batch, (_, i) => rejections.get(first + i)?.map((place) => clusters[place].label) ?? []);
      const { rows, distances } = await resident.nearest(takeRows(vectors, batch), k, { groups, ...excluding(lists) });
      found.labels.set(
        rows.map((member) => groups[member] ?? -1),
        first * k,
      );
      found.distances.set(distances, first * k);
    }
  });
  return { all: labels, ...found };
}

/** The last mile: every unsorted image is offered to its nearest label that has not rejected it. */
export function sortRemainder(project: SortProject): Promise<void> {
  return suggest(project, async (job) => {
    const unsorted = clusterable(project);
    const { all, labels, distances } = await nearestLabels(project, unsorted, 1, true, job);
    return Array.from(nearestFirst(distances), (place) => ({
      image: unsorted[place],
      into: all[labels[place]]?.clusters[0].id,
    }));
  });
}
