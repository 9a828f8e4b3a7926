import { nanoid } from 'nanoid';
import { meansByLabel, takeRows, type Matrix } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { runClusterer } from '../../../sorting/clusterers.ts';
import { leafCounts } from '../../../sorting/hdbscan.ts';
import { EXACT_UP_TO } from '../../../sorting/neighbour-graph.ts';
import { clusterSettings, type ClusterSettings } from '../../../sorting/schedule.ts';
import { spanningTree, type SpanningTree } from '../../../sorting/spanning-tree.ts';
import { UNSORTED, type Cluster } from '../../../sorting/state.ts';
import type { Proposal } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import type { SortProject } from '../sort-project.ts';

const LARGEST_PREVIEW = 256;

/** The embedded images that no cluster holds. */
export function countClusterable({ images, space, journal: { state } }: SortProject): number {
  if (space.count === images.count) return images.count - state.sorted;
  return state.imagesOf(UNSORTED).filter((image) => space.has(image)).length;
}

export function clusterable({ images, space, journal }: SortProject): Uint32Array<ArrayBuffer> {
  const unsorted = images.inKeyOrder((image) => space.has(image) && journal.state.owners[image] === UNSORTED);
  if (unsorted.length === 0) throw new Error('There are no unsorted images ready to cluster.');
  return unsorted;
}

/** The clusters with embedded members, and the mean and number of those. */
export function centresOf({ space, journal: { state } }: SortProject, vectors: Matrix) {
  const clusters = [...state.clusters.values()];
  const places: number[] = [];
  clusters.forEach(({ number }, place) => (places[number] = place));
  const labels = Int32Array.from(state.owners, (owner, image) => (space.has(image) ? (places[owner] ?? -1) : -1));
  return { clusters, labels, ...meansByLabel(vectors, labels, clusters.length) };
}

/** For each of these images that has been rejected, by its place among them, the places of the clusters that did so. */
export function rejectionsOf(images: Uint32Array, clusters: Cluster[]): Map<number, number[]> {
  const byImage = new Map<number, number[]>();
  clusters.forEach(({ rejected }, place) =>
    rejected.forEach((image) => byImage.set(image, [...(byImage.get(image) ?? []), place])),
  );
  const byPlace = new Map<number, number[]>();
  images.forEach((image, place) => byImage.has(image) && byPlace.set(place, byImage.get(image)!));
  return byPlace;
}

export function reporter(job: Job): (share: number) => void {
  return (share) => {
    job.signal.throwIfAborted();
    job.report(Math.round(100 * share), 100);
  };
}

/** What the next round would use, given the settings that the person fixed. */
export function nextClusterSettings(project: SortProject, chosen: Partial<ClusterSettings> = {}): ClusterSettings {
  const { algorithm } = project.settings;
  return clusterSettings(
    countClusterable(project),
    project.journal.state.clusterings,
    {
      ...(algorithm && { algorithm }),
      ...chosen,
    },
    project.learning.on,
  );
}

const trees = new WeakMap<SortProject, { stamp: string; tree: SpanningTree }>();

async function treeOf(
  project: SortProject,
  unsorted: Uint32Array,
  minSamples: number,
  job: Job,
): Promise<SpanningTree> {
  const { space, journal, settings, machine } = project;
  const stamp = [journal.time, space.key, space.head?.id, space.dimensions, space.count, minSamples].join();
  if (trees.get(project)?.stamp !== stamp) {
    const options = {
      exact: unsorted.length <= EXACT_UP_TO,
      random: seededRandom(settings.seed),
      onProgress: reporter(job),
    };
    trees.set(project, {
      stamp,
      tree: await spanningTree(await machine.compute(), takeRows(await space.vectors(), unsorted), minSamples, options),
    });
  }
  return trees.get(project)!.tree;
}

/** How many clusters HDBSCAN* would find at each minimum size. The tree is kept, so clustering then takes no time. */
export async function previewLeaves(project: SortProject, chosen: Partial<ClusterSettings>): Promise<number[]> {
  const { minSamples } = nextClusterSettings(project, chosen);
  let counts: number[] = [];
  await project.jobs.runOnce('cluster', async (job) => {
    counts = leafCounts(await treeOf(project, clusterable(project), minSamples, job), LARGEST_PREVIEW);
  });
  return counts;
}

/** Puts these in the queue to be validated, in place of any that were waiting. */
export async function propose(project: SortProject, verb: 'cluster' | 'suggest', proposals: Proposal[]): Promise<void> {
  const round = nanoid();
  await project.notes.putCandidates(round, proposals);
  await project.journal.decide(() => ({
    verb,
    clicks: 1,
    changes: [{ kind: 'propose', round, size: proposals.length }],
  }));
}

/** Proposes candidate clusters among the unsorted images. Later rounds keep to the algorithm that was chosen. */
export async function cluster(project: SortProject, chosen: Partial<ClusterSettings> = {}): Promise<void> {
  const { journal, space, jobs } = project;
  const unsorted = clusterable(project);
  const settings = nextClusterSettings(project, chosen);

  await jobs.runOnce('cluster', async (job) => {
    const vectors = await space.vectors();
    // Only partially labelled k-means asks for these, and they take a pass over every vector.
    let known: Cluster[] = [];
    function approved() {
      const { clusters, means, sizes } = centresOf(project, vectors);
      const places = [...clusters.keys()].filter((place) => sizes[place] > 0);
      known = places.map((place) => clusters[place]);
      return {
        means: takeRows(means, places),
        sizes: places.map((place) => sizes[place]),
        forbidden: rejectionsOf(unsorted, known),
      };
    }
    const tree = (minSamples: number) => treeOf(project, unsorted, minSamples, job);
    if (settings.algorithm === 'hdbscan' && !chosen.minClusterSize) {
      // The schedule's size may be too large for what is left.
      const counts = leafCounts(await tree(settings.minSamples), settings.minClusterSize);
      while (settings.minClusterSize > 2 && counts[settings.minClusterSize] === 0) settings.minClusterSize >>= 1;
    }

    const groups = await runClusterer(
      {
        compute: await project.machine.compute(),
        points: takeRows(vectors, unsorted),
        random: seededRandom(project.settings.seed + journal.state.clusterings),
        onProgress: reporter(job),
        signal: job.signal,
        tree,
        approved,
      },
      settings,
    );

    await propose(
      project,
      'cluster',
      groups.map(({ rows, into }) => ({
        images: Uint32Array.from(rows, (place) => unsorted[place]),
        into: into === undefined ? undefined : known[into].id,
      })),
    );
  });
  if (chosen.algorithm) await project.configure({ algorithm: chosen.algorithm });
}
