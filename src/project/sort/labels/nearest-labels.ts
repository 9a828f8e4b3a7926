import { withResident } from '../../../math/compute.ts';
import { takeRows } from '../../../math/matrix.ts';
import { groupIndices, labelGroups } from '../../../sorting/label-groups.ts';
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

/** The labels of an image's k nearest labelled images, as indices into `groups`. */
export async function nearestLabels(parts: Parts, image: number, k: number) {
  const { state } = parts.journal;
  const groups = labelGroups(state);
  const members = comparedMembers(parts);
  const memberLabels = groupIndices(state, groups, members);
  const vectors = await parts.features.space.vectors();
  const { rows } = await withResident(await parts.machine.compute(), takeRows(vectors, members), (resident) =>
    resident.nearest(takeRows(vectors, [image]), k),
  );
  return { groups, labels: rows.map((member) => memberLabels[member] ?? -1) };
}
