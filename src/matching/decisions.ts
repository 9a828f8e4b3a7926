import type { Box } from '../math/box.ts';

export type Verdict = 'same' | 'different' | 'unsure';

/**
 * A photo is named by its key in hexadecimal. Its first crop has that same id and any other adds `~` and a suffix, so a
 * verdict survives cropping the photo and adjusting the crop.
 */
export interface CropBox {
  id: string;
  box: Box;
}

export type MatchChange =
  /** All of a photo's crops. With none, the whole photo is its one crop. */
  | { kind: 'crops'; photo: string; crops: CropBox[] }
  | { kind: 'aside'; photo: string; aside: boolean }
  | { kind: 'verdict'; a: string; b: string; verdict: Verdict }
  /** Names the individual that the crop shows. */
  | { kind: 'name'; crop: string; name: string };

export interface MatchDecision {
  verb: 'crop' | 'aside' | 'verdict' | 'confirm' | 'name';
  changes: MatchChange[];
}

export const photoOf = (crop: string): string => crop.split('~')[0];

export const pairKey = (a: string, b: string): string => (a < b ? `${a} ${b}` : `${b} ${a}`);

/** Everything that follows from a list of decisions. */
export class MatchState {
  readonly crops = new Map<string, CropBox[]>();
  readonly aside = new Set<string>();
  /** The latest verdict on each pair, oldest first. */
  readonly verdicts = new Map<string, { a: string; b: string; verdict: Verdict }>();
  /** Oldest first. */
  readonly names = new Map<string, string>();

  constructor(decisions: Iterable<MatchDecision> = []) {
    for (const decision of decisions) this.apply(decision);
  }

  apply({ changes }: MatchDecision): void {
    for (const change of changes) {
      if (change.kind === 'crops') this.crops.set(change.photo, change.crops);
      else if (change.kind === 'aside') this.aside[change.aside ? 'add' : 'delete'](change.photo);
      else if (change.kind === 'verdict') this.verdicts.set(pairKey(change.a, change.b), change);
      else {
        this.names.delete(change.crop);
        this.names.set(change.crop, change.name);
      }
    }
  }
}
