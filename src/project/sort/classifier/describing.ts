import { sort } from 'd3-array';
import type { Classifier, Fit } from '../../../sorting/classifier/classifier.ts';
import { knownDetails } from '../../../sorting/record/label-details.ts';
import { labelsDownTo } from '../../../sorting/record/paths.ts';
import type { Sort } from '../parts.ts';
import type { Examples } from './examples.ts';
import { holderIdOf, type Topic } from './topics.ts';

type Parts = Sort<'images' | 'journal' | 'machine' | 'settings' | 'taxonomy'>;

const EXAMPLES = 5;
const EXAMPLE_SIDE = 96;
const EXAMPLE_QUALITY = 0.8;

async function thumbnailOf({ images, machine }: Parts, image: number): Promise<Blob> {
  const { blob, width, height } = await images.picture(image, true);
  const box = { x0: 0, y0: 0, x1: width, y1: height, rotate: 0 };
  return machine.cutOut({ blob, covers: box }, box, EXAMPLE_SIDE, EXAMPLE_QUALITY);
}

/** For each label, the project's images among its examples. The validated come first. */
function imagesByLabel({ journal }: Parts, { images, memory, counts }: Examples): number[][] {
  const lists = counts.map((): number[] => []);
  images.forEach((image, example) => {
    if (image >= 0) lists[memory.labels[example]].push(image);
  });
  return lists.map((list) => sort(list, (image) => -journal.state.seen[image]));
}

/** The earlier work's details come into the project with its first predictions. Until then, only it has them. */
function untakenDetails({ journal }: Pick<Parts, 'journal'>, earlier?: Classifier): Classifier['details'] {
  if (!earlier || journal.state.holders.has(holderIdOf(earlier, 0))) return [];
  return earlier.details;
}

/** The ids and lineages that the project has for these labels, and for the branches above them. */
function treeOf(
  { journal, taxonomy }: Parts,
  topics: Topic[],
  earlier?: Classifier,
): Pick<Classifier, 'details' | 'lineages'> {
  const untaken = new Map(untakenDetails({ journal }, earlier).map(({ label, details }) => [label, details]));
  const named = topics.filter(({ names }) => names.length > 0);
  const nodes = new Set(named.flatMap(({ title }) => labelsDownTo(title)));
  const roots = new Set(named.flatMap(({ title }) => [title, labelsDownTo(title)[0]]));
  return {
    details: [...nodes].flatMap((label) => {
      const details = knownDetails({
        ...untaken.get(label),
        ...taxonomy.detailsOf(label),
        ...journal.state.labelDetails.get(label),
      });
      return details ? { label, details } : [];
    }),
    lineages: [...roots]
      .map((name) => ({ name, lineage: taxonomy.lineageOf(name) }))
      .filter(({ lineage }) => lineage.length > 0),
  };
}

/** Adds to a fit what its labels are called now, and what they look like. */
export async function described(
  parts: Parts,
  fit: Fit,
  { topics, examples, earlier }: { topics: Topic[]; examples: Examples; earlier?: Classifier },
): Promise<Classifier> {
  const own = imagesByLabel(parts, examples);
  const labels = topics.map(async (topic, label) => {
    const fresh = await Promise.all(own[label].slice(0, EXAMPLES).map((image) => thumbnailOf(parts, image)));
    const older = topic.earlier.flatMap((index) => earlier!.labels[index].examples);
    return {
      names: topic.names.length > 0 ? topic.names : [topic.title],
      images: Math.max(1, Math.round(examples.counts[label])),
      examples: [...fresh, ...older].slice(0, EXAMPLES),
    };
  });
  return {
    ...fit,
    name: parts.settings.current.name,
    labels: await Promise.all(labels),
    ...treeOf(parts, topics, earlier),
  };
}
