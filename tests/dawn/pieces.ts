// The pieces of work in the table. Each gives what is timed, and how far its answer lies from the CPU's.
import { range, sum } from 'd3-array';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { inHalfPrecision } from '../../src/embedding/half-precision.ts';
import { probe } from '../../src/embedding/known-answer.ts';
import { openNetwork } from '../../src/embedding/network.ts';
import { RECIPES } from '../../src/embedding/recipes.ts';
import { nearestOf, withResident } from '../../src/math/compute.ts';
import { kmeans } from '../../src/math/kmeans.ts';
import { row } from '../../src/math/matrix.ts';
import { sliceDescriptors } from '../../src/math/neighbours.ts';
import { quantiser } from '../../src/math/quantise.ts';
import { seededRandom } from '../../src/math/random.ts';
import { slabs } from '../../src/math/slabs.ts';
import { Blueprint } from '../../src/training/blueprint.ts';
import { classTargets, supervised } from '../../src/training/objectives.ts';
import { withProjection } from '../../src/training/projections.ts';
import { initialState, NetworkTrainer } from '../../src/training/trainer.ts';
import { randomMatrix } from '../kernels/reference.ts';

const MOST_DIFFERENCE = 0.01;
/** The CPU checks only this many queries, or it would take hours. */
const CHECKED = 256;

/** `answer` gives numbers, for the GPU's side and for the CPU's. */
async function piece(sides, answer, work = () => answer(sides[0])) {
  const [found, expected] = [await answer(sides[0]), await answer(sides[1])];
  const differs = Math.sqrt(
    sum(expected, (value, i) => (value - found[i]) ** 2) / sum(expected, (value) => value ** 2),
  );
  if (!(differs <= MOST_DIFFERENCE) || !found.every(Number.isFinite))
    throw new Error(`It differs from the CPU's answer by ${differs}.`);
  return { work, differs };
}

/** A software adapter gets smaller sizes. */
export function pieces({ compute, bundled, software, hasHalves }) {
  const [rows, k, asked, batch] = software ? [140_000, 500, 512, 2] : [1e6, 1000, 1e6, 256];
  const paths = [compute, inProcessCompute()];
  const providers = ['webgpu', 'wasm'];
  const points = randomMatrix(rows, 32, 1);
  const first = (count) => slabs(points, count)[0];
  const [{ side, outputs }] = RECIPES.specimen.looks;
  const images = randomMatrix(2 * batch, 3 * side * side, 2);
  const networksOf = async (file, onGpu = bundled(file)) => [
    await openNetwork(onGpu, 'webgpu'),
    await openNetwork(bundled(file), 'wasm'),
  ];
  async function embedding(onGpu) {
    const views = range(2 * batch).map((view) => row(images, view));
    const answer = async (network) => (await network.means(views, side, outputs)).values;
    return piece(await networksOf('model.onnx', onGpu), answer);
  }
  const residents = () => Promise.all(paths.map((path) => path.load(points)));

  return {
    [`10 k-means steps, ${rows} x 32, k = ${k}`]: async () =>
      piece(await residents(), async (resident) => [sum((await resident.lloyd(first(k), 10)).distances)]),

    'k-means with seeding': () =>
      piece(paths, async (path) => {
        const { distances } = await kmeans(path, points, { k, iterations: 20, random: seededRandom(1) });
        return [sum(distances)];
      }),

    'Products with 64 rows': () =>
      piece(paths, async (path) => (await withResident(path, points, (own) => own.multiply(first(64)))).values),

    async [`8 exact neighbours of ${asked}`]() {
      const sides = await residents();
      const answer = async (resident) => (await resident.nearest(first(CHECKED), 8)).distances;
      return piece(sides, answer, () => sides[0].nearest(first(asked), 8));
    },

    '20 nearest of 1000 descriptors, for 20000'() {
      const bytes = quantiser(points)(first(20_000));
      return piece(paths, async (path) => (await nearestOf(path, sliceDescriptors(bytes, 0, 1000), bytes, 20)).rows);
    },

    [`Embedding ${batch} specimens`]: () => embedding(bundled('model.onnx')),

    ...(hasHalves && { 'The same in 16-bit floats': () => embedding(inHalfPrecision(bundled('model.onnx'))) }),

    async 'Finding the animal, 1 of 12 blocks'() {
      const size = { width: 224, height: 126 };
      const answer = async (network) =>
        (await network.maps(probe(size.width, size.height), size, ['patches']))[0].map.values;
      return piece(await networksOf('finder.onnx'), answer);
    },

    async [`A training step on ${batch} specimens`]() {
      const random = seededRandom(1);
      const projecting = { from: { mean2: 128, mean3: 256 }, widths: [128], name: 'top' };
      const blueprint = new Blueprint(withProjection(bundled('model.onnx'), projecting, random), 'top');
      const objective = supervised(batch, 128, random);
      const image = { shape: [batch, 3, side, side], values: images.values.slice(images.values.length / 2) };
      const examples = { image, targets: classTargets(range(batch), batch) };
      const state = await initialState(blueprint, objective, examples, 'wasm');
      const trainers = providers.map((provider) => new NetworkTrainer(blueprint, objective, provider, state));
      // The second loss shows that the first step changed the weights alike.
      return piece(
        trainers,
        async (trainer) => [await trainer.step(examples, 1e-4), await trainer.step(examples, 1e-4)],
        () => trainers[0].step(examples, 1e-4),
      );
    },
  };
}
