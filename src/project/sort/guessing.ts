import { greatest } from 'd3-array';
import type { Cluster } from '../../sorting/state.ts';
import { labelsOf } from './labels.ts';
import type { SortProject } from './sort-project.ts';

/** The classifier's raw chance, averaged over the images. It runs low, since unsorted images count against it. */
const LEAST_CHANCE = 0.1;

/** The label that the classifier thinks these unsorted images have, as its largest cluster. */
export function likelyLabel(project: SortProject, images: Uint32Array): Cluster | undefined {
  const asked = new Set(images);
  const guesses = labelsOf(project).flatMap(({ clusters }) => {
    const opinion = project.learning.opinionOf(clusters);
    if (!opinion || !project.journal.state.branches.labelOf(clusters[0])) return [];
    const total = opinion.images.reduce((sum, image, place) => sum + (asked.has(image) ? opinion.chances[place] : 0), 0);
    return total >= LEAST_CHANCE * images.length ? { cluster: clusters[0], total } : [];
  });
  return greatest(guesses, ({ total }) => total)?.cluster;
}
