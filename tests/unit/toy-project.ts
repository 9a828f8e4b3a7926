import { decode, hasPngSignature } from 'fast-png';
import { outlineSize } from '../../src/images/outline.ts';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { simd } from '../../src/compute/cpu/simd.ts';
import { learningApi } from '../../src/sorting/learning/api.ts';
import { matrix, row } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { boundProject } from './bound-project.ts';

/** A file that passes for a GIF, and that the toy model embeds near the centre of its class. */
export const toyImage = (kind, number) => Buffer.from(`GIF89a\x10\x00\x08\x00 ${kind} ${number}`, 'latin1');

/** `counts[kind]` images of each kind, in a folder for each. */
export function toyFiles(counts, first = 0) {
  return Object.fromEntries(
    counts.flatMap((count, kind) =>
      Array.from({ length: count }, (_, i) => [`kind${kind}/${first + i}.gif`, toyImage(kind, first + i)]),
    ),
  );
}

/** Stands in for the workers that need a browser. Storage, jobs, kernels and commands are the real ones. */
export function toyMachine() {
  const compute = inProcessCompute();
  const machine = {
    embedded: 0,
    compute: async () => compute,
    inspect: async (_, { width, height }) => ({ width, height }),
    background: async () => ({ colour: [255, 255, 255], plain: true }),
    prepare: async ({ blob }) => (await blob.text()).split(' ').slice(1).map(Number),
    async outlineSize({ blob }) {
      const bytes = new Uint8Array(await blob.arrayBuffer());
      if (!hasPngSignature(bytes)) return { area: 0, volume: 0 };
      const { width, height, data } = decode(bytes);
      return outlineSize({ width, height, data: new Uint8ClampedArray(4 * data.length).map((_, at) => data[at >> 2]) });
    },
    threads: 1,
    summariseBorder: async () => ({ plain: false }),
    cutOut: async ({ blob }) => blob,
    canLoad: async () => true,
    openTrainer: () =>
      new Proxy(
        { ...learningApi(simd, compute), stop() {} },
        { get: (api, name) => (name in api && (async (...rest) => api[name](...rest))) || undefined },
      ),
    openModel: async () => ({
      time: async () => 0.01,
      provider: 'wasm',
      workers: 1,
      stop() {},
      async embed(images) {
        machine.embedded += images.length;
        const features = matrix(images.length, 15);
        images.forEach(([kind, number], i) => {
          const random = seededRandom(1e5 * kind + number);
          row(features, i).set(Array.from({ length: 12 }, (_, j) => (j === kind ? 20 : 0) + random()));
        });
        return features;
      },
    }),
  };
  return machine;
}

export const toyProject = (id) => boundProject('sort', toyMachine, id);
