import { photoOf, type Judged, type Verdict } from './decisions.ts';

interface Group {
  crops: string[];
  photos: Set<string>;
  apart: Set<Group>;
}

/** Animals are the crops that verdicts of "same" join. Two crops of one photo are always different animals. */
export class Identities {
  /** Pairs that cannot be one animal, and that other verdicts make one all the same. */
  readonly conflicts: [string, string][] = [];
  private readonly groups = new Map<string, Group>();

  /** The order of the verdicts does not matter. Those on crops that are not listed are ignored. */
  constructor(crops: Iterable<string>, verdicts: Iterable<Judged> = []) {
    for (const crop of crops)
      this.groups.set(crop, { crops: [crop], photos: new Set([photoOf(crop)]), apart: new Set() });
    const relevant = [...verdicts].filter(({ a, b }) => this.groups.has(a) && this.groups.has(b));
    for (const { a, b, verdict } of relevant)
      if (verdict === 'same') this.join(this.groups.get(a)!, this.groups.get(b)!);
    for (const { a, b, verdict } of relevant) {
      if (verdict !== 'different') continue;
      const isConsistent = this.add(a, b, verdict);
      if (!isConsistent) this.conflicts.push([a, b]);
    }
  }

  /** What follows for a pair from all the verdicts so far. */
  known(a: string, b: string): 'same' | 'different' | undefined {
    const first = this.groups.get(a);
    const second = this.groups.get(b);
    if (!first || !second) return;
    if (first === second) return 'same';
    if (first.apart.has(second)) return 'different';
    return [...first.photos].some((photo) => second.photos.has(photo)) ? 'different' : undefined;
  }

  /** Returns false, and changes nothing, if the verdict contradicts what is known. */
  add(a: string, b: string, verdict: Verdict): boolean {
    const first = this.groups.get(a);
    const second = this.groups.get(b);
    if (!first || !second || verdict === 'unsure') return true;
    const known = this.known(a, b);
    if (known) return known === verdict;
    if (verdict === 'same') this.join(first, second);
    else {
      first.apart.add(second);
      second.apart.add(first);
    }
    return true;
  }

  private join(first: Group, second: Group): void {
    if (first === second) return;
    const [kept, joined] = first.crops.length < second.crops.length ? [second, first] : [first, second];
    for (const crop of joined.crops) {
      if (kept.photos.has(photoOf(crop)))
        this.conflicts.push([crop, kept.crops.find((other) => photoOf(other) === photoOf(crop))!]);
      kept.crops.push(crop);
      kept.photos.add(photoOf(crop));
      this.groups.set(crop, kept);
    }
    for (const other of joined.apart) {
      other.apart.delete(joined);
      other.apart.add(kept);
      kept.apart.add(other);
    }
  }

  /** The same array for all the crops of one animal. */
  of(crop: string): string[] | undefined {
    return this.groups.get(crop)?.crops;
  }
}
