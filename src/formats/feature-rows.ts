import type { Matrix } from '../math/matrix.ts';

/** Some objects' vectors, computed elsewhere. */
export interface FeatureRows {
  ids: string[];
  vectors: Matrix;
}

/** How many rows a reader of features yields at a time. */
export const FEATURE_ROWS = 2048;

/** The column or dataset that holds the ids, among these. */
export const idName = (names: string[]): string | undefined =>
  [/^object_?ids?$/i, /^(image_?)?ids?$/i, /^(path|file|image)(_?name)?s?$/i]
    .map((pattern) => names.find((name) => pattern.test(name)))
    .find(Boolean);
