import type { Box } from '../math/box.ts';
import { Register, type RecordChange } from './record/register.ts';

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
  /** Of that minute, by the camera. It tells the frames of a burst. */
  second?: number;
  place?: string;
  latitude?: number;
  longitude?: number;
  credit?: string;
}

export const VIEWS = ['fluke', 'left', 'right', 'other'] as const;
/** What part of the animal a crop shows. */
export type View = (typeof VIEWS)[number];

export interface Grades {
  /** From 1 to 5: junk to excellent. */
  quality?: number;
  /** From 1 to 5: white to black. */
  pigment?: number;
  view?: View;
}

export interface Judged {
  a: string;
  b: string;
  verdict: Verdict;
  /** The volunteers whose answer it is, if not the curator's own. */
  by?: string;
  note?: string;
}

export type MatchChange =
  /** All of a photo's crops. With none, the whole photo is its one crop. */
  | { kind: 'crops'; photo: string; crops: CropBox[] }
  /** Where the finder's boxes were when something was first decided about one of them. */
  | { kind: 'seen'; photo: string; crops: CropBox[] }
  | { kind: 'aside'; photo: string; aside: boolean }
  | ({ kind: 'verdict' } & Judged)
  | RecordChange
  /** The curator's own columns about the encounter that a crop is from. An empty cell takes one away. */
  | { kind: 'columns'; crop: string; columns: Record<string, string> }
  | { kind: 'grade'; crop: string; grades: Grades }
  | { kind: 'facts'; photo: string; facts: Facts };

export interface MatchDecision {
  verb:
    | 'crop'
    | 'aside'
    | 'verdict'
    | 'confirm'
    | 'name'
    | 'renumber'
    | 'catalogue'
    | 'new'
    | 'assign'
    | 'describe'
    | 'merge'
    | 'split'
    | 'accept'
    | 'deal'
    | 'reset';
  changes: MatchChange[];
  /** The tables of one drop share it, and are undone together. */
  step?: string;
}

export const photoOf = (crop: string): string => crop.split('~')[0];
export const pairKey = (a: string, b: string): string => (a < b ? `${a} ${b}` : `${b} ${a}`);

export function photosIn(change: MatchChange): string[] {
  if (change.kind === 'verdict') return [photoOf(change.a), photoOf(change.b)];
  if (change.kind === 'individual') return [];
  return ['photo' in change ? change.photo : photoOf(change.crop)];
}

/** The crops whose animal a change says something about. */
export function cropsIn(change: MatchChange): string[] {
  if (change.kind === 'verdict') return [change.a, change.b];
  if (change.kind === 'grade' && Object.keys(change.grades).length === 0) return [];
  return 'crop' in change ? [change.crop] : [];
}

/** Everything that follows from a list of decisions. */
export class MatchState {
  readonly crops = new Map<string, CropBox[]>();
  /** By photo, every crop that it has had, as last drawn or seen. */
  readonly everDrawn = new Map<string, Map<string, Box>>();
  readonly seen = new Map<string, CropBox[]>();
  /** The photos with a crop that something has been decided about. */
  readonly decided = new Set<string>();
  /** A token for caches to compare. It is replaced whenever the crops, their views or what is set aside change. */
  framing = {};
  readonly aside = new Set<string>();
  /** The latest verdict on each pair, oldest first, and how many times in a row it was given. */
  readonly verdicts = new Map<string, Judged & { times: number }>();
  readonly columns = new Map<string, Record<string, string>>();
  readonly grades = new Map<string, Grades>();
  readonly facts = new Map<string, Facts>();
  readonly register = new Register();

  constructor(decisions: Iterable<MatchDecision> = []) {
    for (const decision of decisions) this.apply(decision);
  }

  apply({ changes }: MatchDecision): void {
    for (const change of changes) this.change(change);
  }

  private change(change: MatchChange): void {
    for (const photo of cropsIn(change).map(photoOf)) {
      if (!this.decided.has(photo)) this.framing = {};
      this.decided.add(photo);
    }
    switch (change.kind) {
      case 'seen':
      case 'crops': {
        this.framing = {};
        this[change.kind].set(change.photo, change.crops);
        const drawn = this.everDrawn.get(change.photo) ?? new Map<string, Box>();
        for (const { id, box } of change.crops) drawn.set(id, box);
        this.everDrawn.set(change.photo, drawn);
        break;
      }
      case 'aside':
        this.framing = {};
        if (change.aside) this.aside.add(change.photo);
        else this.aside.delete(change.photo);
        break;
      case 'verdict': {
        const key = pairKey(change.a, change.b);
        const earlier = this.verdicts.get(key);
        this.verdicts.set(key, { ...change, times: earlier?.verdict === change.verdict ? earlier.times + 1 : 1 });
        break;
      }
      case 'individual':
      case 'assign':
        this.register.apply(change);
        break;
      case 'columns':
        this.columns.set(change.crop, { ...this.columns.get(change.crop), ...change.columns });
        break;
      case 'grade':
        if ('view' in change.grades) this.framing = {};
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
