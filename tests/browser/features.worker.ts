import { readFeatures } from '../../src/formats/features.ts';

// HDF5 is read through FileReaderSync, which only workers have.
onmessage = async ({ data: files }) => {
  try {
    for await (const { ids, vectors } of readFeatures(files)) postMessage({ ids, values: [...vectors.values] });
  } catch (error) {
    postMessage({ error: error.message });
  }
};
