import type { SampleDetails } from '../record/samples.ts';

/** What is counted by itself: a sample, or one depth bin of it. A bin has its own depths and volume. */
export interface Stratum extends SampleDetails {
  sample: string;
  isBin: boolean;
  /** Why it has no concentration. */
  lacking?: string;
  /** The largest weight of an object in it. */
  heaviest: number;
  /** Whether it has biovolumes. */
  isSized: boolean;
}

/** The objects that are counted. What is not known is NaN. */
export interface Weighed {
  strata: Stratum[];
  /** For each object, its place in `strata`. */
  places: Uint32Array;
  /** How many objects in a cubic metre each stands for. */
  weights: Float64Array;
  /** In cubic millimetres. */
  biovolumes: Float64Array;
}

export interface Tally {
  count: number;
  /** Objects in a cubic metre, and the sum of their squared weights. */
  concentration: number;
  squares: number;
  /** Cubic millimetres in a cubic metre. */
  biovolume: number;
}

export type Quantity = Exclude<keyof Tally, 'squares'>;

/** For each stratum, the tallies of what it has. */
export type Tallies<Key> = Map<Key, Tally>[];

export const emptyTally = (): Tally => ({ count: 0, concentration: 0, squares: 0, biovolume: 0 });

function tallyAt<Key>(tallies: Map<Key, Tally>, key: Key): Tally {
  if (!tallies.has(key)) tallies.set(key, emptyTally());
  return tallies.get(key)!;
}

/** Objects with no key are left out. */
export function tallyBy<Key>(weighed: Weighed, keyOf: (object: number) => Key | undefined): Tallies<Key> {
  const { strata, places, weights, biovolumes } = weighed;
  const tallies = strata.map(() => new Map<Key, Tally>());
  places.forEach((place, object) => {
    const key = keyOf(object);
    if (key === undefined) return;
    const tally = tallyAt(tallies[place], key);
    tally.count++;
    tally.concentration += weights[object];
    tally.squares += weights[object] ** 2;
    tally.biovolume += weights[object] * biovolumes[object];
  });
  return tallies;
}

export function addTally(total: Tally, { count, concentration, squares, biovolume }: Tally, factor: number): void {
  total.count += factor * count;
  total.concentration += factor * concentration;
  total.squares += factor ** 2 * squares;
  total.biovolume += factor * biovolume;
}

export type Shares<Key> = [key: Key, share: number][];

/** Shares out each tally among other keys. */
export function sharedOut<From, To>(tallies: Tallies<From>, sharesOf: (key: From) => Shares<To>): Tallies<To> {
  return tallies.map((own) => {
    const shared = new Map<To, Tally>();
    for (const [from, tally] of own) {
      for (const [to, share] of sharesOf(from)) addTally(tallyAt(shared, to), tally, share);
    }
    return shared;
  });
}

/** Adds up the tallies that get one key, and leaves out those that get none. */
export function regrouped<From, To>(tallies: Tallies<From>, keyOf: (key: From) => To | undefined): Tallies<To> {
  return sharedOut(tallies, (from): Shares<To> => {
    const to = keyOf(from);
    return to === undefined ? [] : [[to, 1]];
  });
}

/** What a stratum has none of is zero, but only as far as it has figures at all. */
export function orNone({ lacking, isSized }: Stratum, tally?: Tally): Tally {
  return tally ?? { ...emptyTally(), concentration: lacking ? NaN : 0, biovolume: lacking || !isSized ? NaN : 0 };
}
