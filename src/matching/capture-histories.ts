import type { View } from './decisions.ts';

/** Dates, both included. */
export interface Occasion {
  from: string;
  to: string;
}

export function checkOccasions(occasions: Occasion[]): Occasion[] {
  const sorted = occasions.toSorted((a, b) => a.from.localeCompare(b.from));
  if (sorted.length < 2) throw new Error('This needs at least two occasions.');
  sorted.forEach(({ from, to }, i) => {
    if (![from, to].every((date) => /^\d{4}-\d\d-\d\d$/.test(date)) || to < from)
      throw new Error('Each occasion needs a first day, and a last day that is not before it.');
    if (i > 0 && from <= sorted[i - 1].to) throw new Error(`Two occasions overlap on ${from}.`);
  });
  return sorted;
}

const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** A date that is known only to the month or year belongs to an occasion that covers all of it. */
export function occasionOf(date: string, occasions: Occasion[]): number {
  const month = Number(date.slice(5, 7) || 12);
  // The first and last days that the date could be: what it lacks is filled in from the end of these.
  const first = date + '-01-01'.slice(date.length - 4);
  const last = date + `-12-${DAYS_IN_MONTH[month - 1]}`.slice(date.length - 4);
  return occasions.findIndex(({ from, to }) => from <= first && last <= to);
}

/** A 1 for each occasion on which the animal was seen, however often. */
export function historyOf(dates: string[], occasions: Occasion[]): string {
  const seen = new Set(dates.map((date) => occasionOf(date, occasions)));
  return occasions.map((_, occasion) => (seen.has(occasion) ? '1' : '0')).join('');
}

/** Which photos count, and when. */
export interface Census {
  /** Without them, each year that has a photo is an occasion. */
  occasions?: Occasion[];
  /** The least quality that counts; 0 takes ungraded photos too. */
  quality?: number;
  /** Whether a searched photo with no match is an animal that was seen once. */
  singles?: boolean;
  /** Without it, the commonest view counts. */
  view?: View | 'unknown';
  /** The first days of the two occasions of an estimate. Without them, it is of the last two. */
  compared?: string[];
}
