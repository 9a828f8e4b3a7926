import { excluding, withResident } from '../../../math/compute.ts';
import { takeRows } from '../../../math/matrix.ts';
import { rejectionsOf } from '../../../sorting/centroids.ts';
import { groupIndices, labelGroups } from '../../../sorting/label-groups.ts';
import { QUERIES_AT_ONCE } from '../../../sorting/neighbour-graph.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';

type Parts = Sort<'images' | 'journal' | 'features' | 'machine'>;

/** A large cluster's edge is outlined well enough by this many of its members. */
const MEMBERS_COMPARED = 200;

function comparedMembers({ images, journal, features }: Parts): Uint32Array {
  const { owners } = journal.state;
  const taken: number[] = [];
  return images.inKeyOrder((image) => {
    const owner = owners[image];
    if (owner === UNSORTED || !features.space.has(image)) return false;
    taken[owner] = (taken[owner] ?? 0) + 1;
    return taken[owner] <= MEMBERS_COMPARED;
  });
}

/** For each image asked about, the labels of its k nearest labelled images, as indices into `groups`, and their distances. */
export async function nearestLabels(
  parts: Parts,
  asked: Uint32Array,
  k: number,
  { honourRejections = false, onProgress }: { honourRejections?: boolean; onProgress?: (share: number) => void } = {},
) {
  const { state } = parts.journal;
  const groups = labelGroups(state);
  const members = comparedMembers(parts);
  const memberLabels = groupIndices(state, groups, members);
  const rejections = rejectionsOf(state, asked, honourRejections ? groups.map(({ clusters }) => clusters[0]) : []);

  const vectors = await parts.features.space.vectors();
  const labels = new Int32Array(asked.length * k);
  const distances = new Float32Array(asked.length * k);
  await withResident(await parts.machine.compute(), takeRows(vectors, members), async (resident) => {
    for (let first = 0; first < asked.length; first += QUERIES_AT_ONCE) {
      onProgress?.(first / asked.length);
      const batch = asked.subarray(first, first + QUERIES_AT_ONCE);
      const forbidden = Array.from(batch, (_, i) => rejections.get(first + i) ?? []);
      const found = await resident.nearest(takeRows(vectors, batch), k, {
        groups: memberLabels,
        ...excluding(forbidden),
      });
      const foundLabels = found.rows.map((member) => memberLabels[member] ?? -1);
      labels.set(foundLabels, first * k);
      distances.set(found.distances, first * k);
    }
  });
  return { groups, labels, distances };
}
