const UNDER_WAY = 3;

/**
 * Visits the result of each run of `size` items, in order, with the next few runs already started. That keeps the
 * workers busy while this thread visits.
 */
export async function forEachAhead<Result>(
  count: number,
  size: number,
  start: (first: number, end: number) => Promise<Result>,
  visit: (result: Result, first: number) => void,
): Promise<void> {
  const underWay: Promise<Result>[] = [];
  let started = 0;
  for (let first = 0; first < count; first += size) {
    for (; underWay.length < UNDER_WAY && started < count; started += size) {
      underWay.push(start(started, Math.min(count, started + size)));
      // A failure surfaces where the run is awaited, unless an earlier one has ended the loop.
      underWay.at(-1).catch(() => undefined);
    }
    visit(await underWay.shift()!, first);
  }
}
