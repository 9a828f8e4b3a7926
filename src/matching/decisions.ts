import type { Box } from '../math/box.ts';
import { Numbering } from './numbering.ts';

export type Verdict = 'same' | 'different' | 'unsure';

/**
 * A photo is named by its key in hexadecimal. Its first crop has that same id and any other adds `~` and a suffix, so a
 * verdict survives cropping the photo and adjusting the crop.
 */
export interface CropBox {
  id: string;
  box: Box;
}

/** When, where and by whom a photo was taken. */
export interface Facts {
  /** `2014`, `2014-08` or `2014-08-03`, by the clock on the spot. */
  date?: string;
  time?: string;
  place?: string;
  latitude?: number;
  longitude?: number;
  credit?: string;
}

/** Each from 1 to 5: junk to excellent, and white to black. */
export interface Grades {
  quality?: number;
  pigment?: number;
}

export interface About {
  sex?: 'female' | 'male' | '';
  notes?: string;
}

export interface Judged {
  a: string;
  b: string;
  verdict: Verdict;
  /** The volunteers whose answer it is, if not the curator's own. */
  by?: string;
}

export type MatchChange =
  /** All of a photo's crops. With none, the whole photo is its one crop. */
  | { kind: 'crops'; photo: string; crops: CropBox[] }
  | { kind: 'aside'; photo: string; aside: boolean }
  | ({ kind: 'verdict' } & Judged)
  /** These three are said of the individual that the crop shows. */
  | { kind: 'name'; crop: string; name: string }
  | { kind: 'about'; crop: string; about: About }
  /** Its id in an existing catalogue; empty takes it out. */
  | { kind: 'known'; crop: string; id: string }
  /** The person found no match for it, so it is an individual of its own. */
  | { kind: 'new'; crop: string; isNew: boolean }
  | { kind: 'grade'; crop: string; grades: Grades }
  | { kind: 'facts'; photo: string; facts: Facts };

export interface MatchDecision {
  verb:
    'crop' | 'aside' | 'verdict' | 'confirm' | 'name' | 'catalogue' | 'new' | 'describe' | 'split' | 'accept' | 'reset';
  changes: MatchChange[];
}

export const photoOf = (crop: string): string => crop.split('~')[0];
export const pairKey = (a: string, b: string): string => (a < b ? `${a} ${b}` : `${b} ${a}`);

export function photosIn(change: MatchChange): string[] {
  if (change.kind === 'verdict') return [photoOf(change.a), photoOf(change.b)];
  return ['photo' in change ? change.photo : photoOf(change.crop)];
}

/** Everything that follows from a list of decisions. */
export class MatchState {
  readonly crops = new Map<string, CropBox[]>();
  /** A token for caches to compare. It is replaced whenever the crops, or what is set aside, change. */
  framing = {};
  readonly aside = new Set<string>();
  /** The latest verdict on each pair, oldest first, and how many times in a row it was given. */
  readonly verdicts = new Map<string, Judged & { times: number }>();
  /** Oldest first. */
  readonly names = new Map<string, string>();
  readonly about = new Map<string, About>();
  readonly grades = new Map<string, Grades>();
  readonly facts = new Map<string, Facts>();
  readonly numbering = new Numbering();

  constructor(decisions: Iterable<MatchDecision> = []) {
    for (const decision of decisions) this.apply(decision);
  }

  apply({ changes }: MatchDecision): void {
    for (const change of changes) this.change(change);
    this.numbering.settle();
  }

  private change(change: MatchChange): void {
    switch (change.kind) {
      case 'crops':
        this.framing = {};
        this.crops.set(change.photo, change.crops);
        break;
      case 'aside':
        this.framing = {};
        if (change.aside) this.aside.add(change.photo);
        else this.aside.delete(change.photo);
        break;
      case 'verdict': {
        const key = pairKey(change.a, change.b);
        const earlier = this.verdicts.get(key);
        this.verdicts.set(key, { ...change, times: earlier?.verdict === change.verdict ? earlier.times + 1 : 1 });
        this.numbering.link(change.a, change.b, change.verdict === 'same');
        break;
      }
      case 'name':
        this.names.delete(change.crop);
        this.names.set(change.crop, change.name);
        break;
      case 'known':
        this.numbering.know(change.crop, change.id);
        break;
      case 'new':
        this.numbering.declare(change.crop, change.isNew);
        break;
      case 'about':
        this.about.set(change.crop, { ...this.about.get(change.crop), ...change.about });
        break;
      case 'grade':
        this.grades.set(change.crop, { ...this.grades.get(change.crop), ...change.grades });
        break;
      case 'facts':
        this.facts.set(change.photo, { ...this.facts.get(change.photo), ...change.facts });
        break;
      default:
        change satisfies never;
    }
  }
}
