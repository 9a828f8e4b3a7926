import type { LabelMark } from './checks.ts';
import type { SortState } from './state.ts';

/** What a marked label is called now. It follows renaming and merging. */
export function presentTitle(state: SortState, mark: LabelMark): string {
  const cluster = state.clusters.get(state.checks.heirOf(mark));
  return cluster ? state.titleOf(cluster) : state.labelLeftBy(state.checks.heirOf(mark)) || mark.title;
}
