import { Dataset, File as Hdf5File, ready } from 'h5wasm';
import { float16ToFloat32 } from 'npyjs';
import { matrix } from '../math/matrix.ts';
import { FEATURE_ROWS, idName, type FeatureRows } from './feature-rows.ts';

/** HDF5's numbers for its classes of type. */
const INTEGER = 0;
const FLOAT = 1;
const STRING = 3;

let mounted = 0;

/** Some tools store whole numbers as float64, which holds them exactly. */
const canBeIds = ({ metadata: { type, size } }: Dataset) =>
  type === STRING || type === INTEGER || (type === FLOAT && size === 8);

/** Gives a function that reads some rows of a dataset of numbers. */
function rowReader(features: Dataset): (first: number, end: number) => Float32Array<ArrayBuffer> {
  const { metadata } = features;
  const { type, size } = metadata;
  if ((type !== INTEGER && type !== FLOAT) || ![1, 2, 4, 8].includes(size)) {
    throw new Error('Its features must be integers, or floating-point numbers of 16, 32 or 64 bits.');
  }
  const isHalf = type === FLOAT && size === 2;
  // h5wasm has no array for float16, but hands over the bits if it takes them for unsigned integers.
  if (isHalf) Object.assign(metadata, { type: INTEGER, signed: false });
  return (first, end) =>
    Float32Array.from(features.slice([[first, end]]) as ArrayLike<number>, isHalf ? float16ToFloat32 : Number);
}

function datasetsIn(file: Hdf5File): Map<string, Dataset> {
  const datasets = new Map<string, Dataset>();
  for (const name of file.keys()) {
    const item = file.get(name);
    if (item instanceof Dataset) datasets.set(name, item);
  }
  return datasets;
}

/** As MorphoCluster writes it: `object_id` and `features` at the root. The file is read in place, a slice at a time. */
export async function* readHdf5(blob: Blob): AsyncGenerator<FeatureRows> {
  const { FS } = await ready;
  const folder = `/mount${mounted}`;
  mounted++;
  FS.mkdir(folder);
  const { WORKERFS } = FS.filesystems as { WORKERFS: Parameters<typeof FS.mount>[0] };
  FS.mount(WORKERFS, { blobs: [{ name: 'features', data: blob }] }, folder);
  let file: Hdf5File | undefined;
  try {
    file = new Hdf5File(`${folder}/features`, 'r');
    if (file.file_id < 0) throw new Error('That is not an HDF5 file, or it is cut short.');
    const datasets = datasetsIn(file);
    const ids = datasets.get(idName([...datasets.keys()]) ?? '');
    const features = datasets.get('features') ?? [...datasets.values()].find(({ shape }) => shape?.length === 2);
    if (!ids || features?.shape?.length !== 2)
      throw new Error('It needs the datasets object_id and features, with a row of the second for each id.');
    const [rows, columns] = features.shape;
    if (ids.shape?.[0] !== rows) throw new Error(`It has ${rows} vectors, but ${ids.shape?.[0]} ids.`);
    if (features.filters.some(({ id }) => id > 4))
      throw new Error('Its compression is not supported. Save it with gzip, or none.');
    if (!canBeIds(ids)) throw new Error('Its ids must be text or whole numbers.');
    const readRows = rowReader(features);
    for (let first = 0; first < rows; first += FEATURE_ROWS) {
      const end = Math.min(rows, first + FEATURE_ROWS);
      yield {
        ids: Array.from(ids.slice([[first, end]]) as ArrayLike<string | bigint>, String),
        vectors: matrix(end - first, columns, readRows(first, end)),
      };
    }
  } finally {
    if (file && file.file_id >= 0) file.close();
    FS.unmount(folder);
  }
}
