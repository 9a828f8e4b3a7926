import { bisectLeft } from 'd3-array';
import { sortByKey } from '../math/counting-sort.ts';

/** Two crops, which are numbers here. `a` is the lower. */
export interface Pair {
  a: number;
  b: number;
  /** From 0 to 1. */
  score: number;
}

type PairFunction<Result> = (score: number, a: number, b: number) => Result;

/** Takes one score for two crops, in either order. */
export type AddScore = (first: number, second: number, score: number) => void;

/** Makes one score of all that a pair was given. */
type Combine = (scores: number[], a: number, b: number) => number;

function placesUpTo(length: number): Uint32Array<ArrayBuffer> {
  const places = new Uint32Array(length);
  for (let place = 0; place < length; place++) places[place] = place;
  return places;
}

/**
 * A score for each of some pairs, in order of `a` and then `b`. A large collection has millions, which as objects would
 * take most of a minute to rank.
 */
export class PairTable {
  private constructor(
    readonly a: Uint32Array,
    readonly b: Uint32Array,
    readonly scores: Float64Array,
  ) {}

  /** From the scores that `fill` adds. Unless told otherwise, a pair keeps its best. */
  static of(fill: (add: AddScore) => void, combine: Combine = (scores) => Math.max(...scores)): PairTable {
    const lowers: number[] = [];
    const highers: number[] = [];
    const given: number[] = [];
    fill((first, second, score) => {
      lowers.push(Math.min(first, second));
      highers.push(Math.max(first, second));
      given.push(score);
    });
    const order = sortByKey(sortByKey(placesUpTo(given.length), new Uint32Array(highers)), new Uint32Array(lowers));
    return PairTable.inOrder(given.length, (append) => {
      for (let at = 0; at < order.length;) {
        const a = lowers[order[at]];
        const b = highers[order[at]];
        const scores = [given[order[at++]]];
        while (at < order.length && lowers[order[at]] === a && highers[order[at]] === b)
          scores.push(given[order[at++]]);
        append(combine(scores, a, b), a, b);
      }
    });
  }

  /** From at most this many pairs, which `fill` appends in the table's order. */
  private static inOrder(most: number, fill: (append: PairFunction<void>) => void): PairTable {
    const table = new PairTable(new Uint32Array(most), new Uint32Array(most), new Float64Array(most));
    let length = 0;
    fill((score, a, b) => {
      table.a[length] = a;
      table.b[length] = b;
      table.scores[length++] = score;
    });
    return new PairTable(table.a.subarray(0, length), table.b.subarray(0, length), table.scores.subarray(0, length));
  }

  get length(): number {
    return this.scores.length;
  }

  at(place: number): Pair {
    return { a: this.a[place], b: this.b[place], score: this.scores[place] };
  }

  /** The place of two crops' pair, in either order. */
  placeOf(first: number, second: number): number | undefined {
    const a = Math.min(first, second);
    const b = Math.max(first, second);
    const end = bisectLeft(this.a, a + 1);
    const place = bisectLeft(this.b, b, bisectLeft(this.a, a), end);
    return place < end && this.b[place] === b ? place : undefined;
  }

  forEach(visit: PairFunction<void>): void {
    for (let place = 0; place < this.length; place++) visit(this.scores[place], this.a[place], this.b[place]);
  }

  map(scoreOf: PairFunction<number>): PairTable {
    return PairTable.inOrder(this.length, (append) =>
      this.forEach((score, a, b) => append(scoreOf(score, a, b), a, b)),
    );
  }

  filter(isKept: PairFunction<boolean>): PairTable {
    return PairTable.inOrder(this.length, (append) =>
      this.forEach((score, a, b) => isKept(score, a, b) && append(score, a, b)),
    );
  }

  /** The pairs of both tables. `scoreOf` scores those that the other has, from its score there and any here. */
  joined(other: PairTable, scoreOf: (others: number, own?: number) => number): PairTable {
    return PairTable.inOrder(this.length + other.length, (append) => {
      let next = 0;
      const lead = (a: number, b: number) => (next < this.length ? this.a[next] - a || this.b[next] - b : 1);
      const appendNext = () => append(this.scores[next], this.a[next], this.b[next++]);
      other.forEach((score, a, b) => {
        while (lead(a, b) < 0) appendNext();
        append(scoreOf(score, lead(a, b) === 0 ? this.scores[next++] : undefined), a, b);
      });
      while (next < this.length) appendNext();
    });
  }

  /** The places by falling score, for scores that are not negative. Ties keep the table's order. */
  placesBestFirst(): Uint32Array<ArrayBuffer> {
    // Such floats order as their bits do, so the low words are sorted by and then the high ones.
    const words = new Uint32Array(this.scores.buffer, this.scores.byteOffset, 2 * this.length);
    const keys = new Uint32Array(this.length);
    let places = placesUpTo(this.length);
    for (const half of [0, 1]) {
      for (let place = 0; place < keys.length; place++) keys[place] = ~words[2 * place + half];
      places = sortByKey(places, keys);
    }
    return places;
  }

  *bestFirst(): Generator<Pair> {
    for (const place of this.placesBestFirst()) yield this.at(place);
  }
}
