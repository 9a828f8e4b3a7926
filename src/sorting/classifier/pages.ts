import { group, range, sort, sum } from 'd3-array';
import { SURE_SCORE } from './classifier.ts';

/** A predicted image, and the cluster or holder that stands for its label. */
export interface Suggestion {
  image: number;
  into?: string;
  score: number;
  isFamiliar: boolean;
}

export interface Page {
  images: Uint32Array<ArrayBuffer>;
  into?: string;
}

/** A label whose surest image is more likely wrong than right is not worth a page. */
const LEAST_SCORE = 0.5;
/** A first page should pass as it is, so it goes on past its first few images only while they are sure. */
const SHORTEST_PAGE = 5;

export function inPages<Item>(items: Item[], size: number): Item[][] {
  return range(0, items.length, size).map((start) => items.slice(start, start + size));
}

function byLabel(suggestions: Suggestion[]): Suggestion[][] {
  const surestFirst = suggestions.toSorted((a, b) => Number(b.isFamiliar) - Number(a.isFamiliar) || b.score - a.score);
  return [...group(surestFirst, ({ into }) => into).values()];
}

const pageOf = (suggestions: Suggestion[]): Page => ({
  into: suggestions[0].into,
  images: Uint32Array.from(suggestions, ({ image }) => image),
});

/** The surest familiar images of each label. The label that promises the most images comes first. */
export function surestPages(suggestions: Suggestion[], size: number): Page[] {
  const labels = byLabel(suggestions.filter(({ isFamiliar, score }) => isFamiliar && score >= LEAST_SCORE));
  return sort(labels, (own) => -sum(own, ({ score }) => score)).map((own) =>
    pageOf(own.slice(0, size).filter(({ score }, rank) => rank < SHORTEST_PAGE || score > SURE_SCORE)),
  );
}

/** Every image, in pages of one label each. The pages go by their middle image, surest first. */
export function allPages(suggestions: Suggestion[], size: number): Page[] {
  const pages = byLabel(suggestions).flatMap((own) => inPages(own, size));
  const middleOf = (page: Suggestion[]) => page[Math.floor(page.length / 2)];
  return sort(
    pages,
    (page) => !middleOf(page).isFamiliar,
    (page) => -middleOf(page).score,
  ).map(pageOf);
}
