import { takeRows } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { centroidsOf, rejectionsOf } from '../../../sorting/centroids.ts';
import { runClusterer } from '../../../sorting/clusterers.ts';
import { leafCounts } from '../../../sorting/hdbscan.ts';
import { EXACT_UP_TO } from '../../../sorting/neighbour-graph.ts';
import { clusterSettings, type ClusterSettings } from '../../../sorting/schedule.ts';
import { spanningTree, type SpanningTree } from '../../../sorting/spanning-tree.ts';
import type { Cluster } from '../../../sorting/state.ts';
import type { Proposal } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import type { Loop, LoopParts } from './parts.ts';
import { countToCluster, toCluster } from './unsorted.ts';
import { propose } from './validating.ts';

/** The preview counts clusters for each minimum size up to this. */
const LARGEST_PREVIEW = 256;

/** What the next round would use, given the settings that the person fixed. */
export function nextClusterSettings(
  parts: Loop<'images' | 'journal' | 'features' | 'settings' | 'learning'>,
  chosen: Partial<ClusterSettings> = {},
): ClusterSettings {
  const { algorithm } = parts.settings.current;
  const fixed = algorithm ? { algorithm, ...chosen } : chosen;
  return clusterSettings(countToCluster(parts), parts.journal.state.clusterings, fixed, parts.learning.isOn);
}

function treeOf(parts: LoopParts, unsorted: Uint32Array, minSamples: number, job: Job): Promise<SpanningTree> {
  const { journal, settings, machine, rounds } = parts;
  const { space } = parts.features;
  const stamp = [journal.time, space.key, space.head?.id, space.dimensions, space.count, minSamples].join();
  return rounds.spanningTree(stamp, async () => {
    const points = takeRows(await space.vectors(), unsorted);
    return spanningTree(await machine.compute(), points, minSamples, {
      exact: unsorted.length <= EXACT_UP_TO,
      random: seededRandom(settings.current.seed),
      onProgress: job.reportShare,
    });
  });
}

/** How many clusters HDBSCAN* would find at each minimum size. The tree is kept, so clustering then takes no time. */
export function previewLeaves(parts: LoopParts, chosen: Partial<ClusterSettings>): Promise<number[]> {
  const { minSamples } = nextClusterSettings(parts, chosen);
  return parts.jobs.run('cluster', async (job) => {
    const tree = await treeOf(parts, toCluster(parts), minSamples, job);
    return leafCounts(tree, LARGEST_PREVIEW);
  });
}

/** The scheduled minimum size may be too large for what is left, so it is halved until it finds a cluster. */
function fittingSize(tree: SpanningTree, scheduled: number): number {
  const counts = leafCounts(tree, scheduled);
  let size = scheduled;
  while (size > 2 && counts[size] === 0) size = Math.floor(size / 2);
  return size;
}

async function findCandidates(parts: LoopParts, chosen: Partial<ClusterSettings>, job: Job): Promise<Proposal[]> {
  const { journal, machine } = parts;
  const { space } = parts.features;
  const unsorted = toCluster(parts);
  const settings = nextClusterSettings(parts, chosen);
  const vectors = await space.vectors();
  const tree = (minSamples: number) => treeOf(parts, unsorted, minSamples, job);
  if (settings.algorithm === 'hdbscan' && !chosen.minClusterSize)
    settings.minClusterSize = fittingSize(await tree(settings.minSamples), settings.minClusterSize);

  // Only partially labelled k-means asks for the approved clusters, and they take a pass over every vector.
  let approvedClusters: Cluster[] = [];
  function approved() {
    const { clusters, means, sizes } = centroidsOf(journal.state, vectors, space.embedded);
    const withMembers = [...clusters.keys()].filter((index) => sizes[index] > 0);
    approvedClusters = withMembers.map((index) => clusters[index]);
    return {
      means: takeRows(means, withMembers),
      sizes: withMembers.map((index) => sizes[index]),
      forbidden: rejectionsOf(journal.state, unsorted, approvedClusters),
    };
  }

  const input = {
    compute: await machine.compute(),
    points: takeRows(vectors, unsorted),
    random: seededRandom(parts.settings.current.seed + journal.state.clusterings),
    onProgress: job.reportShare,
    signal: job.signal,
    tree,
    approved,
  };
  return (await runClusterer(input, settings)).map(({ rows, into }) => ({
    images: Uint32Array.from(rows, (row) => unsorted[row]),
    into: into === undefined ? undefined : approvedClusters[into].id,
  }));
}

/** Proposes candidate clusters among the unsorted images. Later rounds keep to the algorithm that was chosen. */
export async function cluster(parts: LoopParts, chosen: Partial<ClusterSettings> = {}): Promise<void> {
  await parts.jobs.run('cluster', async (job) => propose(parts, 'cluster', await findCandidates(parts, chosen, job)));
  if (chosen.algorithm) await parts.settings.change({ algorithm: chosen.algorithm });
}
