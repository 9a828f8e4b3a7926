import type { View } from './decisions.ts';
import type { Facing } from './locating.ts';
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

/** Lowers the pairs that seem to show two different sides, unless the person has given both views. Best first. */
export function withFacings<Pair extends { a: Sided; b: Sided; score: number }>(pairs: Pair[]): Pair[] {
  const haveFacings = ({ a, b }: Pair) => !!a.facing && !!b.facing && !(a.view && b.view);
  const sure = pairs.filter((pair) => pair.score >= AGREEMENT.score && haveFacings(pair));
  const agreeing = sure.filter(({ a, b }) => a.facing === b.facing);
  if (sure.length < AGREEMENT.pairs || agreeing.length < AGREEMENT.share * sure.length) return pairs;
  const isOpposed = (pair: Pair) => haveFacings(pair) && pair.a.facing !== pair.b.facing;
  const lowered = pairs.map((pair) => (isOpposed(pair) ? { ...pair, score: OPPOSED * pair.score } : pair));
  return lowered.sort((first, second) => second.score - first.score);
}
