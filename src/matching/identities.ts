import { photoOf, type Verdict } from './decisions.ts';

export interface Individual {
  crops: string[];
  /** Counts from 1 as individuals get their second crop; a merge keeps the lower. 0 for a crop on its own. */
  number: number;
}

interface Group extends Individual {
  photos: Set<string>;
  apart: Set<Group>;
}

/** Individuals are the crops that verdicts of "same" join. Two crops of one photo are always different animals. */
export class Identities {
  private readonly groups = new Map<string, Group>();
  private founded = 0;

  /** Verdicts on crops that are not listed lie dormant, and one that contradicts those before it is passed over. */
  constructor(crops: Iterable<string>, verdicts: Iterable<{ a: string; b: string; verdict: Verdict }> = []) {
    for (const crop of crops)
      this.groups.set(crop, { crops: [crop], number: 0, photos: new Set([photoOf(crop)]), apart: new Set() });
    for (const { a, b, verdict } of verdicts) this.add(a, b, verdict);
  }

  /** What follows for a pair from all the verdicts so far. */
  known(a: string, b: string): 'same' | 'different' | undefined {
    const [first, second] = [this.groups.get(a), this.groups.get(b)];
    if (!first || !second) return;
    if (first === second) return 'same';
    return first.apart.has(second) || [...first.photos].some((photo) => second.photos.has(photo))
      ? 'different'
      : undefined;
  }

  /** Returns false, and changes nothing, if the verdict contradicts what is known. */
  add(a: string, b: string, verdict: Verdict): boolean {
    const [first, second] = [this.groups.get(a), this.groups.get(b)];
    if (!first || !second || verdict === 'unsure') return true;
    const known = this.known(a, b);
    if (known) return known === verdict;

    if (verdict === 'different') {
      first.apart.add(second);
      second.apart.add(first);
      return true;
    }
    const [kept, joined] = first.crops.length < second.crops.length ? [second, first] : [first, second];
    kept.number = Math.min(kept.number || Infinity, joined.number || Infinity);
    if (kept.number === Infinity) kept.number = ++this.founded;
    for (const crop of joined.crops) {
      kept.crops.push(crop);
      kept.photos.add(photoOf(crop));
      this.groups.set(crop, kept);
    }
    for (const other of joined.apart) {
      other.apart.delete(joined);
      other.apart.add(kept);
      kept.apart.add(other);
    }
    return true;
  }

  of(crop: string): Individual | undefined {
    return this.groups.get(crop);
  }

  /** Those with more than one crop, by number. */
  individuals(): Individual[] {
    return [...new Set(this.groups.values())].filter(({ number }) => number > 0).sort((a, b) => a.number - b.number);
  }
}
