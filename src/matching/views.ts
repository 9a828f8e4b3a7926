import type { View } from './decisions.ts';
import type { Facing } from './locating.ts';
import type { PairTable } from './pair-table.ts';
import { PRESETS, type Preset } from './presets.ts';

/** A crop that was given no view is a fluke in a project of flukes. In any other its view is unknown. */
export function viewOf(given: View | undefined, preset: Preset): View | undefined {
  return given ?? (PRESETS[preset].isFluke ? 'fluke' : undefined);
}

/** Whether two crops may show the same part of an animal. An unknown view may be any. */
export function areComparable(a: View | undefined, b: View | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

/** A search for flukes stretches each crop and traces its trailing edge, which on a side would only find false pairs. */
export function isSearchable(given: View | undefined, preset: Preset): boolean {
  return !PRESETS[preset].isFluke || viewOf(given, preset) === 'fluke';
}

/** Facings are believed if, of at least that many pairs that score this, such a share face the same way. */
const AGREEMENT = { score: 0.6, pairs: 20, share: 0.85 };
/** A facing is a guess, so a pair that faces two ways falls behind but can still be reached. */
const OPPOSED = 0.5;

type Sided = { view?: View; facing?: Facing };

/** Lowers the pairs of these crops that seem to show two different sides, unless the person has given both views. */
export function withFacings(pairs: PairTable, crops: Sided[]): PairTable {
  const haveFacings = (a: Sided, b: Sided) => !!a.facing && !!b.facing && !(a.view && b.view);
  const isOpposed = (a: Sided, b: Sided) => haveFacings(a, b) && a.facing !== b.facing;
  const sure = pairs.filter((score, a, b) => score >= AGREEMENT.score && haveFacings(crops[a], crops[b]));
  const agreeing = sure.filter((_, a, b) => !isOpposed(crops[a], crops[b]));
  if (sure.length < AGREEMENT.pairs || agreeing.length < AGREEMENT.share * sure.length) return pairs;
  return pairs.map((score, a, b) => (isOpposed(crops[a], crops[b]) ? OPPOSED * score : score));
}
