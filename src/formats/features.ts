import type { Matrix } from '../math/matrix.ts';
import type { TableFile } from './table-rows.ts';

/** Some objects' vectors, computed elsewhere. */
export interface FeatureRows {
  ids: string[];
  vectors: Matrix;
}

export const FEATURE_ROWS = 2048;

/** From one HDF5 file, the parts of one Parquet table, or an npy file and its ids. Each reader loads when it is needed. */
export async function* readFeatures(files: TableFile[]): AsyncGenerator<FeatureRows> {
  const [{ path }] = files;
  if (/\.npy$/i.test(path)) yield* (await import('./npy-features.ts')).readNpyFeatures(files[0].blob, files.at(1));
  else if (/\.(h5|hdf5?)$/i.test(path)) yield* (await import('./hdf5.ts')).readHdf5(files[0].blob);
  else for (const { blob } of files) yield* (await import('./parquet.ts')).readParquet(blob);
}

/** The column or dataset that holds the ids, among these. */
export const idName = (names: string[]): string | undefined =>
  [/^object_?ids?$/i, /^(image_?)?ids?$/i, /^(path|file|image)(_?name)?s?$/i]
    .map((pattern) => names.find((name) => pattern.test(name)))
    .find(Boolean);
