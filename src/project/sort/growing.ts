import { nanoid } from 'nanoid';
import { takeRows } from '../../math/matrix.ts';
import type { Bookmark, Change } from '../../sorting/decisions.ts';
import * as pages from '../../sorting/page-search.ts';
import { centreOf, nearestFirst } from '../../sorting/ranking.ts';
import type { Cluster } from '../../sorting/state.ts';
import { summarise, type ClusterSummary } from './browsing.ts';
import { countClusterable } from './clustering.ts';
import { divide, verdict, type Judgement } from './judgement.ts';
import type { SortProject } from './sort-project.ts';

const LONGEST_RANKING = 100_000;
const MOST_PASSES = 5;
const EXAMPLES = 24;

export interface GrowPage {
  cluster: ClusterSummary;
  bookmark: Bookmark;
  /** Nearest first. Empty when there is nothing to offer. */
  images: Uint32Array;
}

export interface PageVerdict extends Judgement {
  cluster: string;
  /** The page that was judged, as `growPage` gave it. */
  bookmark: Bookmark;
  /** `remove` and `keep` accept the page without, or with only, the selection. */
  choice: 'remove' | 'keep' | 'refuse' | { upTo: number };
}

/** Clusters due to grow: half-done ones, then flagged, then never grown, then the largest. */
export function growQueue(project: SortProject): Cluster[] {
  if (countClusterable(project) === 0) return [];
  const { space, images } = project;
  // Waiting for embedding to end keeps a grown cluster from coming back after every batch.
  const hasNews = ({ grownAmong }: Cluster) => space.count === images.count && grownAmong < space.count;
  const urgency = ({ bookmark, flagged, grownAmong }: Cluster) => 4 * +!!bookmark + 2 * +flagged + +(grownAmong === 0);
  return [...project.journal.state.clusters.values()]
    .filter((cluster) => cluster.bookmark || cluster.grownAmong === 0 || hasNews(cluster))
    .sort((a, b) => urgency(b) - urgency(a) || b.size - a.size || a.number - b.number);
}

async function rank(project: SortProject, cluster: Cluster): Promise<Bookmark> {
  const { space, journal, notes } = project;
  const members = journal.state.imagesOf(cluster.number).filter((image) => space.has(image));
  const start = { added: 0, passes: cluster.bookmark?.passes ?? 0 };
  if (members.length === 0) return { ...start, ranking: '', search: pages.startSearch(0, 1) };

  // Images embedded during the ranking have no distance yet.
  const eligible = new Uint8Array(project.images.count).map((_, image) => +space.has(image));
  const distances = await space.distancesTo((vectors) => centreOf(takeRows(vectors, members)));
  const offered = (image: number) => eligible[image] === 1 && journal.state.canOffer(cluster, image);
  const images = nearestFirst(distances, offered, LONGEST_RANKING);

  // Ids sort by age, so the oldest are the first keys.
  const ranking = `${Date.now().toString(36).padStart(10, '0')}-${nanoid(6)}`;
  await notes.put('rankings', ranking, images);
  return { ranking, search: pages.startSearch(images.length, project.pageSize), ...start };
}

/** The images still on offer from page `first` to the shown one. */
async function offeredFrom(project: SortProject, cluster: Cluster, { ranking, search }: Bookmark, first: number) {
  const images = (await project.notes.get('rankings', ranking)) ?? new Uint32Array();
  return images
    .subarray(first * search.pageSize, (search.page + 1) * search.pageSize)
    .filter((image) => project.journal.state.canOffer(cluster, image));
}

/** The page to judge for that cluster, or for the next one due. */
export async function growPage(project: SortProject, id?: string): Promise<GrowPage | undefined> {
  const cluster = project.journal.state.clusters.get(id ?? '') ?? growQueue(project).at(0);
  if (!cluster) return;
  const pageAt = async (bookmark: Bookmark) => ({
    cluster: summarise(project, [cluster], EXAMPLES)[0],
    bookmark,
    images: await offeredFrom(project, cluster, bookmark, bookmark.search.page),
  });
  const resumed = cluster.bookmark && (await pageAt(cluster.bookmark));
  return resumed?.images.length ? resumed : pageAt(await rank(project, cluster));
}

/** A pass that added a full page has moved the centre, so the cluster is ranked again; otherwise it is done. */
function place(project: SortProject, cluster: string, bookmark: Bookmark): Change {
  const { search, added, passes } = bookmark;
  if (!pages.isFinished(search)) return { kind: 'bookmark', cluster, bookmark };
  return added >= search.pageSize && search.high < search.pages && passes + 1 < MOST_PASSES
    ? { kind: 'bookmark', cluster, bookmark: { ...bookmark, ranking: '', passes: passes + 1 } }
    : { kind: 'finish', cluster, among: project.space.count };
}

/** Saves the verdict on one page. Returns whether that ended the pass, what it added, and whether another follows. */
export async function judgePage(
  project: SortProject,
  { bookmark, choice, selected, seen, clicks, ...rest }: PageVerdict,
) {
  const { search } = bookmark;
  let next = bookmark;
  await project.journal.decide(async () => {
    const cluster = project.cluster(rest.cluster);
    const page = await offeredFrom(project, cluster, bookmark, search.page);
    const earlier = (await offeredFrom(project, cluster, bookmark, search.low)).slice(0, -page.length || undefined);

    function settle() {
      if (choice === 'refuse') return { ...divide(new Uint32Array(), [], 'keep'), search: pages.refusePage(search) };
      if (typeof choice === 'object') {
        const reached = Uint32Array.from([...earlier, ...page.subarray(0, page.indexOf(choice.upTo) + 1)]);
        const crossed = selected.filter((image) => image !== choice.upTo);
        return { ...divide(reached, crossed, 'remove'), search: pages.endSearch(search) };
      }
      const { kept, removed } = divide(page, selected, choice);
      if (removed.length > 0) return { kept, removed, search: pages.trimPage(search) };
      return { kept: Uint32Array.from([...earlier, ...page]), removed, search: pages.acceptPage(search) };
    }

    const settled = settle();
    next = { ...bookmark, search: settled.search, added: bookmark.added + settled.kept.length };
    const changes = [...verdict(cluster.id, settled.kept, settled.removed, seen), place(project, cluster.id, next)];
    return { verb: 'grow', clicks, changes };
  });
  return {
    finished: pages.isFinished(next.search),
    added: next.added,
    again: !!project.cluster(rest.cluster).bookmark,
  };
}

function decideOnSearch(project: SortProject, change: Change): Promise<void> {
  return project.journal.decide(() => ({ verb: 'grow', clicks: 1, changes: [change] }));
}

export function setPageByPage(project: SortProject, cluster: string, bookmark: Bookmark, on: boolean): Promise<void> {
  return decideOnSearch(
    project,
    place(project, cluster, { ...bookmark, search: pages.setStepwise(bookmark.search, on) }),
  );
}

/** Drops the ranking, so that the next page comes from the cluster's present centre. */
export function rankAgain(project: SortProject, cluster: string): Promise<void> {
  const { bookmark } = project.cluster(cluster);
  return decideOnSearch(project, { kind: 'bookmark', cluster, bookmark: bookmark && { ...bookmark, ranking: '' } });
}

export function stopGrowing(project: SortProject, cluster: string): Promise<void> {
  return decideOnSearch(project, { kind: 'finish', cluster, among: Math.max(1, project.space.count) });
}
