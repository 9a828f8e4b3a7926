import { range, shuffler } from 'd3-array';
import { seededRandom } from '../../../math/random.ts';
import type { Change, Decision } from '../../../sorting/decisions.ts';
import { startSearch } from '../../../sorting/page-search.ts';
import { foldersOf } from '../../core/folders.ts';
import { naming, verdict } from '../labels/judgement.ts';
import type { Sort } from '../parts.ts';

const MOST_CLUSTERS = 2000;
const DECISIONS_PER_CLUSTER = 10;
const LABELS_PER_BRANCH = 20;
const FULL_PAGE = 50;
const MOST_CROSSED_OUT = 6;
const COMMITTED_TOGETHER = 500;

/** The images with the most alike together, as their folders say. */
async function alikeTogether(parts: Sort<'images'>): Promise<Uint32Array> {
  const { names, indices } = await foldersOf(parts);
  const forms = names.map(Number);
  return parts.images.inKeyOrder().sort((a, b) => forms[indices[a]] - forms[indices[b]]);
}

/**
 * Weeks of sorting, in `count` decisions. Each cluster is approved and named, and then grown from images that are like
 * it. A third of its pages are refused, and a third have a few images crossed out, which other clusters may take later.
 * Now and then the last step is to rename the cluster, or to merge it with another of its label.
 */
function* sitting(order: Uint32Array, count: number, labels: number): Generator<Decision> {
  const random = seededRandom(0);
  const clusters = Math.min(MOST_CLUSTERS, Math.ceil(count / DECISIONS_PER_CLUSTER));
  // Refused pages leave about a third of the images unsorted.
  const pageSize = Math.min(FULL_PAGE, Math.floor(order.length / clusters / Math.ceil(count / clusters)));
  const isTaken = new Uint8Array(order.length);
  const strangers = (most: number) =>
    Uint32Array.from(new Set(range(most).map(() => Math.floor(random() * order.length))))
      // Only unsorted images are ever offered.
      .filter((image) => !isTaken[image]);
  const firstOfLabel = new Map<number, string>();

  for (const [turn, place] of shuffler(random)(range(clusters)).entries()) {
    const cluster = `generated-${place}`;
    const label = Math.floor((place * labels) / clusters);
    const name = `Group ${Math.floor(label / LABELS_PER_BRANCH)}/Label ${label}`;
    const into = firstOfLabel.get(label);
    if (!into) firstOfLabel.set(label, cluster);
    const steps = Math.floor((count + turn) / clusters);
    const bookmark = { ranking: '', search: startSearch(steps * pageSize, pageSize), added: 0, passes: 0 };
    const finish: Change = { kind: 'finish', cluster, among: order.length };
    let next = Math.floor((place * order.length) / clusters);

    function judged(crossedOut: number): Change[] {
      const kept = order.slice(next, next + pageSize);
      next += pageSize;
      for (const image of kept) isTaken[image] = 1;
      const removed = strangers(crossedOut);
      return verdict(cluster, kept, removed, [...kept, ...removed]);
    }

    function page(step: number): Change[] {
      if (step % 3 === 0) return [{ kind: 'doubt', cluster, images: strangers(2 * pageSize).slice(0, pageSize) }];
      return judged(step % 3 === 1 ? 0 : MOST_CROSSED_OUT);
    }

    const approval: Change[] = [{ kind: 'settle', candidate: cluster }, { kind: 'create', cluster }, ...judged(2)];
    yield { verb: 'approve', clicks: 3, changes: [...approval, naming(cluster, name)] };
    for (let step = 1; step < steps; step++) {
      const isLast = step === steps - 1;
      if (isLast && into && turn % 50 === 0) {
        yield { verb: 'merge', clicks: 2, changes: [{ kind: 'merge', cluster, into }] };
      } else if (isLast && turn % 50 === 25) {
        yield { verb: 'rename', clicks: 1, changes: [naming(cluster, `${name} sp.`), finish] };
      } else {
        const here: Change = { kind: 'bookmark', cluster, bookmark };
        yield { verb: 'grow', clicks: 1, changes: [here, ...page(step), isLast ? finish : here] };
      }
    }
  }
}

/** Fills the log of a project that `generateObjects` made. There are at most as many labels as clusters. */
export async function generateDecisions(
  parts: Sort<'images' | 'journal' | 'settings'>,
  count: number,
  labels: number,
): Promise<void> {
  const { images, journal, settings } = parts;
  if (2 * count > images.count) throw new Error('There must be at least two objects for each decision.');
  const { clickLearning } = settings.current;
  await settings.change({ clickLearning: false });
  const decisions = [...sitting(await alikeTogether(parts), count, labels)];
  for (const first of range(0, count, COMMITTED_TOGETHER)) {
    await journal.decideAll(decisions.slice(first, first + COMMITTED_TOGETHER));
  }
  await settings.change({ clickLearning });
}
