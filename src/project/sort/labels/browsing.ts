import { quantile } from 'd3-array';
import { withResident } from '../../../math/compute.ts';
import { takeRows } from '../../../math/matrix.ts';
import { centroidOf, nearestFirst } from '../../../sorting/ranking.ts';
import type { Attribution } from '../../../sorting/record/assignments.ts';
import { standingReader } from '../../../sorting/record/standing.ts';
import type { Picture } from '../../../storage/image-store.ts';
import type { Sort } from '../parts.ts';
import { objectId } from './objects.ts';
import { summarise, summariseAll, type ClusterSummary } from './summaries.ts';

export type { ClusterSummary };

export interface ImageDetails extends Picture {
  path: string;
  cluster?: { id: string; title: string; isValidated: boolean; given: Attribution };
  /** For an unsorted image, what a classifier said. An unfamiliar image has none. */
  prediction?: { title: string; score: number; source?: string };
  isUnfamiliar: boolean;
}

export const listClusters = ({ journal }: Sort<'journal'>): ClusterSummary[] => summariseAll(journal.state);

/** A cluster's members, farthest from its centroid first. Those not yet embedded come last. */
export async function openCluster(
  { journal, features, machine }: Sort<'journal' | 'features' | 'machine'>,
  id: string,
) {
  const { space } = features;
  const cluster = journal.state.clusters.get(id);
  if (!cluster) return;
  const [summary] = summarise(journal.state, [cluster], 0);
  const members = journal.state.imagesOf(cluster.number);
  const embedded = members.filter((image) => space.has(image));
  const others = members.filter((image) => !space.has(image));
  if (embedded.length === 0) return { cluster: summary, images: members };

  const vectors = takeRows(await space.vectors(), embedded);
  const compute = await machine.compute();
  const { distances } = await withResident(compute, vectors, (resident) => resident.assign(centroidOf(vectors)));
  const farthestFirst = nearestFirst(distances).reverse();
  const images = new Uint32Array(members.length);
  images.set(farthestFirst.map((index) => embedded[index]));
  images.set(others, embedded.length);
  return { cluster: summary, images };
}

export async function imageDetails(
  { images, journal }: Sort<'images' | 'journal'>,
  image: number,
): Promise<ImageDetails> {
  const { status, cluster: owner, prediction: predicted } = standingReader(journal.state)(image);
  const cluster = owner && {
    id: owner.id,
    title: journal.state.titleOf(owner),
    isValidated: status === 'validated',
    given: journal.state.assignments.of(image)!,
  };
  const prediction = predicted && {
    title: journal.state.titleOf(predicted.bearer),
    score: predicted.score,
    source: predicted.source,
  };
  const path = objectId(await images.origin(image));
  return { ...(await images.picture(image)), path, cluster, prediction, isUnfamiliar: status === 'unfamiliar' };
}

/** The length that fills a tile when a grid shows true relative size. A rare giant must not shrink all the rest. */
export function fullTileLength({ images }: Sort<'images'>, shown: Uint32Array): number {
  return quantile(shown, shown.length > 200 ? 0.995 : 1, (image) => images.longerSide(image)) ?? 1;
}
