import type { FeatureRows } from './feature-rows.ts';
import type { TableFile } from './table-rows.ts';

/** From one HDF5 file, the parts of one Parquet table, or an npy file and its ids. Each reader loads when it is needed. */
export async function* readFeatures(files: TableFile[]): AsyncGenerator<FeatureRows> {
  const [{ path }] = files;
  if (/\.npy$/i.test(path)) {
    const { readNpyFeatures } = await import('./npy-features.ts');
    yield* readNpyFeatures(files[0].blob, files.at(1));
  } else if (/\.(h5|hdf5?)$/i.test(path)) {
    const { readHdf5 } = await import('./hdf5.ts');
    yield* readHdf5(files[0].blob);
  } else {
    const { readParquet } = await import('./parquet.ts');
    for (const { blob } of files) yield* readParquet(blob);
  }
}
