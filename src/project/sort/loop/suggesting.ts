import { group, sort, sum } from 'd3-array';
import { allPages, inPages, surestPages, type Suggestion } from '../../../sorting/classifier/pages.ts';
import { predictionReader } from '../../../sorting/record/standing.ts';
import { columnByImage } from '../labels/objects.ts';
import { CATEGORY, STATUS } from '../labels/taxa.ts';
import type { Sort } from '../parts.ts';
import type { Loop } from './parts.ts';
import { clusterable } from './unsorted.ts';
import { propose } from './validating.ts';

type Proposing = Loop<'images' | 'journal' | 'features' | 'rounds'>;
type Hinted = Sort<'images' | 'journal' | 'metadata'>;

/** `surest` offers one page of each label, from which growing goes on. `all` offers every unsorted image. */
export type Review = 'surest' | 'all';

/**
 * Offers the classifier's predictions for validation, and resolves to whether any are worth it. With a `step`, this is
 * undone together with them.
 */
export async function proposePredictions(parts: Proposing, review: Review, step?: string): Promise<boolean> {
  const predictionOf = predictionReader(parts.journal.state);
  const suggestions = Array.from(clusterable(parts), (image): Suggestion => {
    const { bearer, score = 0, isFamiliar = false } = predictionOf(image) ?? {};
    return { image, into: bearer?.id, score, isFamiliar };
  });
  const pages = (review === 'all' ? allPages : surestPages)(suggestions, parts.rounds.pageSize);
  if (pages.length > 0) await propose(parts, 'suggest', pages, step);
  return pages.length > 0;
}

/** The same for a person who has asked for it, and so must hear if there is nothing. */
export async function reviewPredictions(parts: Proposing, review: Review, step?: string): Promise<void> {
  if (!(await proposePredictions(parts, review, step)))
    throw new Error('No prediction is sure enough to offer. Cluster instead, or sort by nearest label.');
}

/** The unsorted images that came with a predicted or dubious label, by that label, commonest first. */
async function hintsOf(parts: Hinted): Promise<[hint: string, images: number[]][]> {
  const categories = await columnByImage(parts, CATEGORY);
  const statuses = await columnByImage(parts, STATUS);
  const { owners } = parts.journal.state;
  const hinted = parts.images.inKeyOrder(
    (image) => !owners[image] && !!categories[image] && !/validated/i.test(statuses[image] ?? ''),
  );
  const byHint = group(hinted, (image) => categories[image]!);
  return sort(byHint, ([, images]) => -images.length);
}

export async function countHints(parts: Hinted): Promise<number> {
  if (!(await parts.metadata.names()).includes(STATUS)) return 0;
  return sum(await hintsOf(parts), ([, images]) => images.length);
}

/** Offers those labels for validation, a page at a time. */
export async function proposeHints(parts: Hinted & Sort<'rounds'>): Promise<void> {
  const pages = (await hintsOf(parts)).flatMap(([hint, images]) =>
    inPages(images, parts.rounds.pageSize).map((page) => ({ hint, images: Uint32Array.from(page) })),
  );
  await propose(parts, 'suggest', pages);
}
