/**
 * Finds the last page of a ranking that still belongs to a cluster: leaps of doubling length until a page is refused,
 * then bisection (Schröder, Kiko and Koch 2020). Pages before `low` are accepted, and from `high` on refused.
 */
export interface Search {
  readonly pages: number;
  readonly pageSize: number;
  readonly low: number;
  readonly high: number;
  /** The page to show. */
  readonly page: number;
  readonly stride: number;
  /** Page by page, with no leaps. */
  readonly stepwise: boolean;
  /** Pages past `low` that were settled image by image. */
  readonly trimmed: readonly number[];
}

export function startSearch(candidates: number, pageSize: number): Search {
  const pages = Math.ceil(candidates / pageSize);
  return { pages, pageSize, low: 0, high: pages, page: 0, stride: 1, stepwise: false, trimmed: [] };
}

export function isFinished({ low, high }: Search): boolean {
  return low >= high;
}

/** Shows the wanted page if the search may leap to it, or else the first page that is still undecided. */
function turnTo(search: Search, wanted: number): Search {
  let { low } = search;
  while (search.trimmed.includes(low)) low++;
  const mayLeap = !search.stepwise && wanted >= low && !search.trimmed.includes(wanted);
  return { ...search, low, page: mayLeap ? wanted : low };
}

/** Accepts the page, and with it every earlier page, whether it was shown or not. */
export function acceptPage(search: Search): Search {
  const { page, stride, high, pages } = search;
  const low = page + 1;
  const isBisecting = high < pages;
  if (isBisecting) return turnTo({ ...search, low }, Math.floor((low + high) / 2));
  const nextStride = search.stepwise ? 1 : 2 * stride;
  return turnTo({ ...search, low, stride: nextStride }, Math.min(page + stride, pages - 1));
}

/** Falls back to the quarter point, not the middle: a page accepted wrongly costs more than a click. */
export function refusePage(search: Search): Search {
  return turnTo({ ...search, high: search.page }, Math.floor(0.75 * search.low + 0.25 * search.page));
}

/** Only some of the page belonged. The pages that were skipped may be mixed too, so they are now shown one by one. */
export function trimPage(search: Search): Search {
  return setStepwise({ ...search, trimmed: [...search.trimmed, search.page] }, true);
}

export function setStepwise(search: Search, stepwise: boolean): Search {
  return turnTo({ ...search, stepwise, stride: 1 }, search.low);
}

export function endSearch(search: Search): Search {
  return { ...search, low: search.page + 1, high: search.page + 1 };
}
