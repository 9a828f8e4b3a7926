import { fitChances } from '../../../matching/chances.ts';
import { pairKey, type Judged, type MatchChange } from '../../../matching/decisions.ts';
import type { Contradiction } from '../../../matching/identity-graph.ts';
import { cardMaker, type CropCard } from '../catalogue/cards.ts';
import type { Crop, MatchProject } from '../match-project.ts';
import { packQueue } from './packs.ts';
import { proposals } from './proposals.ts';
import { burstGroups, rankedPairs } from '../search/results.ts';

export interface PairCard {
  a: CropCard;
  b: CropCard;
}

export function isOpen({ journal, graph }: MatchProject, a: string, b: string): boolean {
  return !journal.state.verdicts.has(pairKey(a, b)) && !graph.known(a, b);
}

/** Pairs of a burst's first crop and each other one, that have no verdict yet. */
export function openBurstPairs(project: MatchProject, groups: Crop[][]): { a: Crop; b: Crop }[] {
  return groups
    .flatMap(([a, ...others]) => others.map((b) => ({ a, b })))
    .filter(({ a, b }) => isOpen(project, a.id, b.id));
}

/** Chances are only shown once they rest on this many verdicts, with both answers among them. */
const FEWEST_VERDICTS = 15;

/** The ranking as chances, by the verdicts so far, and the pairs that those leave open. */
export async function chancesOf(project: MatchProject) {
  const { pairs, ranks, groups } = await rankedPairs(project, project.settings.options);
  const judged = [...project.journal.state.verdicts].flatMap(([key, { verdict }]) =>
    verdict !== 'unsure' && ranks.has(key) ? { rank: ranks.get(key)!, same: verdict === 'same' } : [],
  );
  const chanceAt = fitChances(judged, Math.max(1, groups.length));
  function* open() {
    for (const [rank, { a, b }] of pairs.entries())
      if (isOpen(project, a.id, b.id)) yield { a, b, chance: chanceAt(rank) };
  }
  return {
    learned: judged.length >= FEWEST_VERDICTS && new Set(judged.map(({ same }) => same)).size === 2,
    of: (a: string, b: string) => chanceAt(ranks.get(pairKey(a, b)) ?? pairs.length),
    open,
  };
}

export async function contradictions(project: MatchProject): Promise<Contradiction[]> {
  return project.graph.conflicts.length > 0 ? project.graph.contradictions((await chancesOf(project)).of) : [];
}

/** The one pair to look at next: a contradiction's weakest link, then a disagreement, then the best that is open. */
export async function nextPair(project: MatchProject): Promise<{ a: string; b: string } | undefined> {
  if (project.settings.pack) return (await packQueue(project)).at(0);
  const urgent = (await contradictions(project)).at(0)?.weakest ?? proposals(project).disputed.at(0);
  if (urgent) return urgent;
  for (const { a, b } of (await chancesOf(project)).open()) return { a: a.id, b: b.id };
}

/** Pairs to confirm in a grid: the best, or the copies and bursts. A merge of two individuals needs a closer look. */
export async function nextPairs(project: MatchProject, queue: 'best' | 'bursts', count: number): Promise<PairCard[]> {
  const pairs =
    queue === 'bursts'
      ? openBurstPairs(project, await burstGroups(project, project.settings.options))
      : (await chancesOf(project)).open();
  const cardOf = await cardMaker(project);
  const cards: PairCard[] = [];
  for (const { a, b } of pairs) {
    if (queue === 'best' && project.graph.individualOf(a.id) && project.graph.individualOf(b.id)) continue;
    if (cards.push({ a: cardOf(a), b: cardOf(b) }) === count) break;
  }
  return cards;
}

/** Saves verdicts as one step that can be undone. One that contradicts others is kept, and comes up for review. */
export function judge(project: MatchProject, judged: Judged[], verb: 'accept' | 'confirm' = 'confirm'): Promise<void> {
  return project.journal.decide(({ numbering: { known } }) => ({
    verb: judged.length > 1 || verb === 'accept' ? verb : 'verdict',
    changes: judged.flatMap((pair): MatchChange[] => {
      const [a, b] = [project.crop(pair.a), project.crop(pair.b)];
      if (a.image === b.image && pair.verdict === 'same')
        throw new Error('Two crops of one photo cannot be one animal.');
      // Otherwise the catalogue would go on joining the two.
      const leaves = pair.verdict === 'different' && known.has(b.id) && known.get(a.id) === known.get(b.id);
      return [{ kind: 'verdict', ...pair }, ...(leaves ? [{ kind: 'known', crop: b.id, id: '' } as const] : [])];
    }),
  }));
}
