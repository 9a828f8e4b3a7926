import { Dataset, File as Hdf5File, ready } from 'h5wasm';
import { matrix } from '../math/matrix.ts';
import { FEATURE_ROWS, idName, type FeatureRows } from './features.ts';

let mounted = 0;

/** As MorphoCluster writes it: `object_id` and `features` at the root. The file is read in place, a slice at a time. */
export async function* readHdf5(blob: Blob): AsyncGenerator<FeatureRows> {
  const { FS } = await ready;
  const folder = `/mount${mounted++}`;
  FS.mkdir(folder);
  const { WORKERFS } = FS.filesystems as { WORKERFS: Parameters<typeof FS.mount>[0] };
  FS.mount(WORKERFS, { blobs: [{ name: 'features', data: blob }] }, folder);
  let file: Hdf5File | undefined;
  try {
    file = new Hdf5File(`${folder}/features`, 'r');
    if (file.file_id < 0) throw new Error('That is not an HDF5 file, or it is cut short.');
    const datasets = new Map(
      file
        .keys()
        .map((name) => [name, file!.get(name)])
        .filter(([, item]) => item instanceof Dataset) as [string, Dataset][],
    );
    const ids = datasets.get(idName([...datasets.keys()]) ?? '');
    const features = datasets.get('features') ?? [...datasets.values()].find(({ shape }) => shape?.length === 2);
    if (!ids || features?.shape?.length !== 2)
      throw new Error('It needs the datasets object_id and features, with a row of the second for each id.');
    const [rows, columns] = features.shape;
    if (ids.shape?.[0] !== rows) throw new Error(`It has ${rows} vectors, but ${ids.shape?.[0]} ids.`);
    if (features.filters.some(({ id }) => id > 4))
      throw new Error('Its compression is not supported. Save it with gzip, or none.');
    for (let first = 0; first < rows; first += FEATURE_ROWS) {
      const end = Math.min(rows, first + FEATURE_ROWS);
      yield {
        ids: Array.from(ids.slice([[first, end]]) as ArrayLike<string | bigint>, String),
        vectors: matrix(
          end - first,
          columns,
          Float32Array.from(features.slice([[first, end]]) as ArrayLike<number>, Number),
        ),
      };
    }
  } finally {
    if (file && file.file_id >= 0) file.close();
    FS.unmount(folder);
  }
}
