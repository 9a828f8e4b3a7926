import { greatest } from 'd3-array';
import type { Cluster } from '../../../sorting/state.ts';
import { labelsOf } from '../labels/labels.ts';
import type { SortProject } from '../sort-project.ts';

/** Averaged over the images. */
const LEAST_CHANCE = 0.4;

/** The label that the classifier thinks these unsorted images have, as its largest cluster. */
export function likelyLabel(project: SortProject, images: Uint32Array): Cluster | undefined {
  const asked = new Uint8Array(project.images.count);
  for (const image of images) asked[image] = 1;
  const guesses = labelsOf(project).flatMap(({ clusters }) => {
    const opinion = project.learning.opinionOf(clusters);
    if (!opinion || !project.journal.state.branches.labelOf(clusters[0])) return [];
    const calibrate = project.learning.calibrated(clusters[0].id, opinion);
    let total = 0;
    for (let place = 0; place < opinion.images.length; place++)
      if (asked[opinion.images[place]]) total += calibrate(opinion.chances[place]);
    return total >= LEAST_CHANCE * images.length ? { cluster: clusters[0], total } : [];
  });
  return greatest(guesses, ({ total }) => total)?.cluster;
}
