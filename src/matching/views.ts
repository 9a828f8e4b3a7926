import type { View } from './decisions.ts';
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
