import type { PairTable } from '../../../matching/pair-table.ts';
import type { Crop } from '../crops/crop.ts';

export interface CropPair {
  a: Crop;
  b: Crop;
  score: number;
}

/** Pairs of crops, best first. There can be millions, so each is made only when it is asked for. */
export class RankedPairs {
  private readonly numbers: Map<string, number>;
  /** The table's places by rank, and its ranks by place. */
  private readonly places: Uint32Array;
  private readonly ranks: Uint32Array;

  /** The table numbers the crops by their order here. */
  constructor(
    private readonly crops: Crop[],
    private readonly table: PairTable,
  ) {
    this.numbers = new Map(crops.map(({ id }, number) => [id, number]));
    this.places = table.placesBestFirst();
    this.ranks = new Uint32Array(table.length);
    for (let rank = 0; rank < table.length; rank++) this.ranks[this.places[rank]] = rank;
  }

  get length(): number {
    return this.table.length;
  }

  at(rank: number): CropPair {
    const { a, b, score } = this.table.at(this.places[rank]);
    return { a: this.crops[a], b: this.crops[b], score };
  }

  /** The rank of the pair of two crops' ids. */
  rankOf(a: string, b: string): number | undefined {
    const { numbers } = this;
    const place = numbers.has(a) && numbers.has(b) ? this.table.placeOf(numbers.get(a)!, numbers.get(b)!) : undefined;
    return place === undefined ? undefined : this.ranks[place];
  }

  /** Those from rank `first` up to `end`. */
  *between(first: number, end = Infinity): Generator<CropPair> {
    for (let rank = first; rank < Math.min(end, this.length); rank++) yield this.at(rank);
  }

  scoringAtLeast(least: number): CropPair[] {
    const pairs: CropPair[] = [];
    for (const pair of this.between(0)) {
      if (pair.score < least) break;
      pairs.push(pair);
    }
    return pairs;
  }
}
