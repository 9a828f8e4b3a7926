import { quantile } from 'd3-array';
import { withResident } from '../../../math/compute.ts';
import { takeRows } from '../../../math/matrix.ts';
import { centreOf, nearestFirst } from '../../../sorting/ranking.ts';
import type { Cluster } from '../../../sorting/state.ts';
import type { Picture } from '../../../storage/image-store.ts';
import type { SortProject } from '../sort-project.ts';

export interface ClusterSummary {
  id: string;
  number: number;
  name: string;
  /** Its label with the branches above it, or failing that its number. */
  title: string;
  flagged: boolean;
  size: number;
  /** How many members have been on screen. */
  seen: number;
  /** Spread evenly over the members. */
  examples: number[];
}

export interface ImageDetails extends Picture {
  path: string;
  cluster?: { id: string; title: string };
}

/** One pass over the images, however many clusters there are. */
export function summarise(
  { journal: { state } }: SortProject,
  clusters: Cluster[],
  examples: number,
): ClusterSummary[] {
  const tallies: { summary: ClusterSummary; passed: number }[] = [];
  const summaries = clusters.map((cluster) => {
    const { id, number, name, flagged, size } = cluster;
    tallies[number] = {
      summary: { id, number, name, title: state.titleOf(cluster), flagged, size, seen: 0, examples: [] },
      passed: 0,
    };
    return tallies[number].summary;
  });
  const wanted = Uint8Array.from(tallies, (tally) => +!!tally);
  for (let image = 0, { owners, seen } = state; image < owners.length; image++) {
    if (owners[image] >= wanted.length || !wanted[owners[image]]) continue;
    const tally = tallies[owners[image]];
    tally.summary.seen += seen[image];
    if (tally.passed++ * examples >= tally.summary.examples.length * tally.summary.size)
      tally.summary.examples.push(image);
  }
  return summaries;
}

export function listClusters(project: SortProject): ClusterSummary[] {
  return summarise(project, [...project.journal.state.clusters.values()], 16);
}

/** A cluster's members, farthest from its centre first. Those not yet embedded come last. */
export async function openCluster(project: SortProject, id: string) {
  const { space, journal } = project;
  const cluster = journal.state.clusters.get(id);
  if (!cluster) return;
  const images = journal.state.imagesOf(cluster.number);
  const summary = summarise(project, [cluster], 0)[0];
  const embedded = images.filter((image) => space.has(image));
  if (embedded.length > 0) {
    images.set(
      images.filter((image) => !space.has(image)),
      embedded.length,
    );
    const members = takeRows(await space.vectors(), embedded);
    const compute = await project.machine.compute();
    const { distances } = await withResident(compute, members, (resident) => resident.assign(centreOf(members)));
    images.set(
      nearestFirst(distances)
        .reverse()
        .map((member) => embedded[member]),
    );
  }
  return { cluster: summary, images };
}

export async function imageDetails({ images, journal }: SortProject, image: number): Promise<ImageDetails> {
  const owner = journal.state.clusterOf(image);
  const cluster = owner && { id: owner.id, title: journal.state.titleOf(owner) };
  const { path, id } = await images.origin(image);
  return { ...(await images.picture(image)), path: id ?? path, cluster };
}

/** The length that fills a tile when a grid shows true relative size. A rare giant must not shrink all the rest. */
export function fullTileLength({ images }: SortProject, shown: Uint32Array): number {
  return quantile(shown, shown.length > 200 ? 0.995 : 1, (image) => images.longerSide(image)) ?? 1;
}
