import { range } from 'd3-array';

const UNDER_WAY = 3;

/**
 * Each item with its result, in order, with the next few already started. That keeps the workers busy while this
 * thread uses a result, and holds few results at once.
 */
export async function* mapAhead<Item, Result>(
  items: Iterable<Item>,
  start: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  const underWay: Promise<[Item, Result]>[] = [];
  for (const item of items) {
    underWay.push(start(item).then((result) => [item, result]));
    // A failure surfaces where the result is awaited, unless an earlier one has ended the loop.
    underWay.at(-1).catch(() => undefined);
    if (underWay.length === UNDER_WAY) yield await underWay.shift()!;
  }
  for (const last of underWay) yield await last;
}

/** Visits the result of each run of `size` items, as `mapAhead` gives them. */
export async function forEachAhead<Result>(
  count: number,
  size: number,
  start: (first: number, end: number) => Promise<Result>,
  visit: (result: Result, first: number) => void,
): Promise<void> {
  const runs = mapAhead(range(0, count, size), (first) => start(first, Math.min(count, first + size)));
  for await (const [first, result] of runs) visit(result, first);
}
