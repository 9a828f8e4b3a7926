import type { Bookmark, Change } from '../../../sorting/decisions.ts';
import {
  finishing,
  nextBookmark,
  observedPurity,
  outcomeOf,
  type PageChoice,
} from '../../../sorting/growing/page-verdict.ts';
import { rankPass } from '../../../sorting/growing/pass.ts';
import { growingQueue, type GrowingQueue } from '../../../sorting/growing/queue.ts';
import { groupOf, type Situation } from '../../../sorting/growing/situation.ts';
import { offerableTo } from '../../../sorting/label-groups.ts';
import { isFinished, setStepwise, startSearch } from '../../../sorting/page-search.ts';
import type { Cluster } from '../../../sorting/state.ts';
import { remembering } from '../../core/remembering.ts';
import { verdict, type Judgement } from '../labels/judgement.ts';
import { summarise, type ClusterSummary } from '../labels/summaries.ts';
import type { Loop } from './parts.ts';
import { countClusterable } from './unsorted.ts';
import { waitingCandidates } from './validating.ts';

type Growing = Loop<'images' | 'journal' | 'features' | 'learning' | 'rounds'>;

const EXAMPLES = 24;

export interface GrowPage {
  cluster: ClusterSummary;
  bookmark: Bookmark;
  /** Likeliest first. Empty when there is nothing to offer. */
  images: Uint32Array;
}

export interface PageVerdict extends Judgement {
  cluster: string;
  /** The page that was judged, as `growPage` gave it. */
  bookmark: Bookmark;
  choice: PageChoice;
}

function situationOf({ journal, learning, rounds }: Growing): Situation {
  const { isOn, predictions } = learning;
  return { state: journal.state, pageSize: rounds.pageSize, isLearning: isOn, predictions };
}

/** Changes whenever something is decided or embedded. */
const stampOf = ({ journal, features }: Growing) => `${journal.time} ${features.space.count}`;

/** The overview and the next page both ask after each decision, and it takes a look at every label's candidates. */
const rememberedQueue = remembering<GrowingQueue>();

export function whatToGrow(parts: Growing, toValidate: number): GrowingQueue {
  const unsorted = countClusterable(parts);
  const counts = { images: parts.images.count, embedded: parts.features.space.count, unsorted, toValidate };
  const situation = situationOf(parts);
  const { state, isLearning, predictions } = situation;
  const inputs = [parts.journal.time, isLearning, predictions, predictions?.version, ...Object.values(counts)];
  return rememberedQueue(state, inputs, () => growingQueue(situation, counts));
}

/** The images still on offer from page `first` to the bookmark's. */
async function offeredFrom(parts: Growing, cluster: Cluster, { ranking, search }: Bookmark, first: number) {
  const images = (await parts.rounds.ranking(ranking)).subarray(
    first * search.pageSize,
    (search.page + 1) * search.pageSize,
  );
  return images.filter(offerableTo(parts.journal.state, groupOf(situationOf(parts), cluster)));
}

async function pageAt(parts: Growing, cluster: Cluster, bookmark: Bookmark): Promise<GrowPage> {
  const [summary] = summarise(parts.journal.state, [cluster], EXAMPLES);
  return { cluster: summary, bookmark, images: await offeredFrom(parts, cluster, bookmark, bookmark.search.page) };
}

async function startPass(parts: Growing, cluster: Cluster): Promise<Bookmark> {
  const situation = situationOf(parts);
  const { images, expected } = await rankPass(situation, parts.features.space, groupOf(situation, cluster));
  return {
    ranking: parts.rounds.addRanking(images),
    search: startSearch(images.length, situation.pageSize),
    added: 0,
    passes: cluster.bookmark?.passes ?? 0,
    expected,
  };
}

/** The page to judge for that cluster, or for the next one due. */
export async function growPage(parts: Growing, id?: string): Promise<GrowPage | undefined> {
  const { journal, rounds } = parts;
  const toValidate = (await waitingCandidates(parts)).length;
  const stamp = stampOf(parts);
  const last = rounds.shownAt(stamp);
  // A page that was asked for by its cluster says nothing of what is due.
  const isStillWanted = id ? last?.cluster === id : last?.isDue;
  const shown = isStillWanted ? last : undefined;
  const cluster =
    journal.state.clusters.get(shown?.cluster ?? id ?? '') ?? whatToGrow(parts, toValidate).clusters.at(0);
  if (!cluster) return;

  const bookmark = shown?.bookmark ?? cluster.bookmark;
  const resumed = bookmark && (await pageAt(parts, cluster, bookmark));
  const page = resumed?.images.length ? resumed : await pageAt(parts, cluster, await startPass(parts, cluster));
  rounds.show(stamp, { cluster: cluster.id, bookmark: page.bookmark, isDue: !id });
  // While the person looks at this page, so that the first ranking by distance does not hold up a later one.
  const { space } = parts.features;
  if (space.count === parts.images.count) space.prepareDistances();
  return page;
}

function finish(parts: Growing, cluster: Cluster): Change[] {
  return finishing(groupOf(situationOf(parts), cluster), parts.features.space.count);
}

/** The changes that move growing on to a bookmark, or end it if the search is over. */
function advance(parts: Growing, cluster: Cluster, reached: Bookmark): Change[] {
  const bookmark = nextBookmark(reached);
  return bookmark ? [{ kind: 'bookmark', cluster: cluster.id, bookmark }] : finish(parts, cluster);
}

/** Saves the verdict on one page. Returns whether that ended the pass, what the pass added, and whether another follows. */
export async function judgePage(
  parts: Growing,
  { cluster: id, bookmark, choice, selected, seen, clicks }: PageVerdict,
) {
  const { journal, learning } = parts;
  const { search, expected } = bookmark;
  let reached = bookmark;
  await journal.decide(async (state) => {
    const cluster = state.existingCluster(id);
    const page = await offeredFrom(parts, cluster, bookmark, search.page);
    const open = await offeredFrom(parts, cluster, bookmark, search.low);
    const outcome = outcomeOf(search, { page, leapt: open.subarray(0, open.length - page.length) }, choice, selected);
    reached = { ...bookmark, search: outcome.search, added: bookmark.added + outcome.kept.length };

    // The first change lets undo go back to this page.
    const changes: Change[] = [{ kind: 'bookmark', cluster: id, bookmark }];
    changes.push(...verdict(id, outcome.kept, outcome.removed, seen));
    if (choice === 'refuse') changes.push({ kind: 'doubt', cluster: id, images: page });
    changes.push(...advance(parts, cluster, reached));

    if (expected && search.page === 0 && typeof choice === 'string') {
      const found = observedPurity(choice, outcome.kept.length, page.length);
      learning.predictions?.observe(groupOf(situationOf(parts), cluster), expected, found);
    }
    return { verb: 'grow', clicks, changes };
  });
  const again = !!journal.state.existingCluster(id).bookmark;
  return { finished: isFinished(reached.search), added: reached.added, again };
}

function steer({ journal }: Growing, id: string, changesFor: (cluster: Cluster) => Change[]): Promise<void> {
  return journal.decide((state) => ({ verb: 'grow', clicks: 1, changes: changesFor(state.existingCluster(id)) }));
}

export function setPageByPage(parts: Growing, id: string, bookmark: Bookmark, isOn: boolean): Promise<void> {
  return steer(parts, id, (cluster) =>
    advance(parts, cluster, { ...bookmark, search: setStepwise(bookmark.search, isOn) }),
  );
}

/** Drops the ranking, so that the next page comes from the cluster's present centroid. */
export function rankAgain(parts: Growing, id: string): Promise<void> {
  return steer(parts, id, ({ bookmark }) => [
    { kind: 'bookmark', cluster: id, bookmark: bookmark && { ...bookmark, ranking: '' } },
  ]);
}

export function stopGrowing(parts: Growing, id: string): Promise<void> {
  return steer(parts, id, (cluster) => [...finish(parts, cluster), { kind: 'rest', cluster: id }]);
}

/** Undoes or redoes a decision, and returns what the screen needs to go there. An undone page comes back on screen. */
export async function reverse(parts: Growing, verb: 'undo' | 'redo') {
  const decision = await parts.journal.reverse(verb);
  if (!decision) return;
  const { changes } = decision;
  const [first] = changes;
  if (verb === 'undo' && changes.length > 1 && first.kind === 'bookmark' && first.bookmark)
    parts.rounds.show(stampOf(parts), { cluster: first.cluster, bookmark: first.bookmark, isDue: true });
  return { verb: decision.verb, cluster: changes.find((change) => 'cluster' in change)?.cluster };
}
