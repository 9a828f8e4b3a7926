import { range, rollup } from 'd3-array';
import { memoize } from 'es-toolkit';
import type { Quantity } from '../../../sorting/counts/tallies.ts';
import { countsAsLiving } from '../../../sorting/record/label-details.ts';
import { detailsAt, lineOf, pathOf } from '../labels/describing.ts';
import type { Sort } from '../parts.ts';

/** What the person has limited the results to. */
export interface ResultsView {
  /** By default the concentration, if any sample has one. */
  quantity?: Quantity;
  /** How far down the tree taxa are told apart, from 1. By default every label is. */
  level?: number;
  group?: string;
  /** The one taxon that the curves show. */
  taxon?: string;
  isLivingOnly?: boolean;
  isValidatedOnly?: boolean;
}

const EXAMPLES = 3;

/** Rolls titles up the tree. Those that are no label, as for the unsorted, stay as they are. */
export function taxaOf(parts: Sort<'journal' | 'taxonomy'>, titles: string[], { level, isLivingOnly }: ResultsView) {
  const labels = new Set(parts.journal.state.labels.all);
  const paths = new Map(titles.map((title) => [title, labels.has(title) ? pathOf(parts, title) : [title]]));
  const detailsOf = memoize((title: string) =>
    labels.has(title) ? detailsAt(parts, lineOf(parts, title)) : { isLiving: false },
  );
  const isShown = (title: string) => !isLivingOnly || countsAsLiving(detailsOf(title));

  const cut = (title: string) => paths.get(title)!.slice(0, level);
  const spellings = rollup(
    titles.map(cut),
    (same) => new Set(same.map((path) => path.join('/'))).size,
    (path) => path.at(-1),
  );
  /** Two taxa of one name, such as eggs, keep their parents. */
  const nameOf = (path: string[]) => (spellings.get(path.at(-1))! > 1 ? path.join('/') : path.at(-1));

  const named = titles.filter((title) => labels.has(title)).map((title) => paths.get(title)!);
  const deepest = Math.max(0, ...named.map(({ length }) => length));
  const levels = range(1, deepest).map((depth) => {
    const names = [...new Set(named.flatMap((path) => path.at(depth - 1) ?? []))];
    return `${names.slice(0, EXAMPLES).join(', ')}${names.length > EXAMPLES ? '…' : ''}`;
  });
  return {
    /** Nothing for a title that is left out. */
    taxonOf: memoize((title: string) => (isShown(title) ? nameOf(cut(title)) : undefined)),
    /** Some names from each level above the last. */
    levels,
    /** The labels that are left out only because nothing says whether they are living. */
    unknown: titles.filter((title) => !isShown(title) && detailsOf(title).isLiving === undefined),
  };
}
