import { group, max, sum } from 'd3-array';
import { countingInterval } from './intervals.ts';
import { addTally, emptyTally, type Quantity, type Stratum, type Tallies, type Tally } from './tallies.ts';

export interface Amount {
  value: number;
  /** Only a concentration has a counting interval. Otherwise these are NaN. */
  low: number;
  high: number;
}

/**
 * Takes some strata together, and gives a function from a key to its amount there. Counts are added. Anything else is
 * the mean of the samples, in each of which the depth bins weigh by their volumes.
 */
export function pooled<Key>(strata: Stratum[], places: number[], tallies: Tallies<Key>, quantity: Quantity) {
  const samples = group(places, (place) => strata[place].sample);
  const volumeAt = (place: number) => (strata[place].isBin ? strata[place].volume! : 1);
  const factors = [...samples.values()].flatMap((own) => {
    const volume = sum(own, volumeAt);
    return own.map((place) => [place, quantity === 'count' ? 1 : volumeAt(place) / volume / samples.size]);
  });
  const totals = new Map<Key, Tally>();
  for (const [place, factor] of factors) {
    for (const [key, tally] of tallies[place]) {
      if (!totals.has(key)) totals.set(key, emptyTally());
      addTally(totals.get(key)!, tally, factor);
    }
  }
  const heaviest = max(factors, ([place, factor]) => factor * strata[place].heaviest) ?? NaN;

  return (key: Key): Amount => {
    const total = totals.get(key) ?? emptyTally();
    const hasInterval = quantity === 'concentration';
    const [low, high] = hasInterval ? countingInterval(total.concentration, total.squares, heaviest) : [NaN, NaN];
    return { value: total[quantity], low, high };
  };
}
