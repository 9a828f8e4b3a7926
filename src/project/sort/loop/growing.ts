import type { Bookmark, Change } from '../../../sorting/decisions.ts';
import { REFUSED_PURITY } from '../../../sorting/learning/learner.ts';
import * as pages from '../../../sorting/page-search.ts';
import type { Cluster } from '../../../sorting/state.ts';
import { summarise, type ClusterSummary } from '../labels/browsing.ts';
import { divide, verdict, type Judgement } from '../labels/judgement.ts';
import { kinOf, offerable } from '../labels/labels.ts';
import { startPass } from './passes.ts';
import { plan } from './plan.ts';
import type { SortProject } from '../sort-project.ts';
import { waitingCandidates } from './validating.ts';

/** A page that is accepted whole may still hold a few that do not belong. */
const ACCEPTED_PURITY = 0.95;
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

/** The images still on offer from page `first` to the shown one. */
async function offeredFrom(project: SortProject, cluster: Cluster, { ranking, search }: Bookmark, first: number) {
  const images = (await project.notes.get('rankings', ranking)) ?? new Uint32Array();
  return images
    .subarray(first * search.pageSize, (search.page + 1) * search.pageSize)
    .filter(offerable(project, kinOf(project, cluster)));
}

/** The page to judge for that cluster, or for the next one due. */
export async function growPage(project: SortProject, id?: string): Promise<GrowPage | undefined> {
  const toValidate = (await waitingCandidates(project)).length;
  const { state } = project.journal;
  const { stamp } = project;
  // A page that was asked for by its cluster says nothing of what is due.
  const fits = id ? id === project.shown?.cluster : project.shown?.isDue;
  const shown = fits && project.shown?.stamp === stamp ? project.shown : undefined;
  const cluster = state.clusters.get(shown?.cluster ?? id ?? '') ?? plan(project, toValidate).queue.at(0);
  if (!cluster) return;
  const pageAt = async (bookmark: Bookmark) => ({
    cluster: summarise(project, [cluster], EXAMPLES)[0],
    bookmark,
    images: await offeredFrom(project, cluster, bookmark, bookmark.search.page),
  });
  const bookmark = shown?.bookmark ?? cluster.bookmark;
  const resumed = bookmark && (await pageAt(bookmark));
  const page = resumed?.images.length ? resumed : await pageAt(await startPass(project, cluster));
  project.shown = { stamp, cluster: cluster.id, bookmark: page.bookmark, isDue: !id };
  return page;
}

function finish(project: SortProject, cluster: string): Change[] {
  const among = Math.max(1, project.space.count);
  return kinOf(project, project.cluster(cluster)).map(({ id }) => ({ kind: 'finish', cluster: id, among }));
}

/** An open-ended pass that added a full page has moved the centre, so the cluster is ranked again. */
function place(project: SortProject, cluster: string, bookmark: Bookmark): Change[] {
  const { search, added, passes, expected } = bookmark;
  if (!pages.isFinished(search)) return [{ kind: 'bookmark', cluster, bookmark }];
  return !expected && added >= search.pageSize && search.high < search.pages && passes + 1 < MOST_PASSES
    ? [{ kind: 'bookmark', cluster, bookmark: { ...bookmark, ranking: '', passes: passes + 1 } }]
    : finish(project, cluster);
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
    const changes: Change[] = [
      // Undo goes back to this page.
      { kind: 'bookmark', cluster: cluster.id, bookmark },
      ...verdict(cluster.id, settled.kept, settled.removed, seen),
      ...(choice === 'refuse' ? [{ kind: 'doubt', cluster: cluster.id, images: page } as const] : []),
      ...place(project, cluster.id, next),
    ];
    if (bookmark.expected && search.page === 0 && typeof choice === 'string') {
      const kept = Math.min(ACCEPTED_PURITY, settled.kept.length / page.length);
      const found = choice === 'refuse' ? REFUSED_PURITY : Math.max(0.1, kept);
      project.learning.observe(kinOf(project, cluster), bookmark.expected, found);
    }
    return { verb: 'grow', clicks, changes };
  });
  return {
    finished: pages.isFinished(next.search),
    added: next.added,
    again: !!project.cluster(rest.cluster).bookmark,
  };
}

function decideOnSearch(project: SortProject, changes: Change[]): Promise<void> {
  return project.journal.decide(() => ({ verb: 'grow', clicks: 1, changes }));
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
  return decideOnSearch(project, [{ kind: 'bookmark', cluster, bookmark: bookmark && { ...bookmark, ranking: '' } }]);
}

export function stopGrowing(project: SortProject, cluster: string): Promise<void> {
  return decideOnSearch(project, [...finish(project, cluster), { kind: 'rest', cluster }]);
}
