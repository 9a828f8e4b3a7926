import { expect, test, vi } from 'vitest';
import { readClassifier, writeClassifier } from '../../src/formats/classifier.ts';
import { matrix, row } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { epochsOf, newProgress, train } from '../../src/training/epochs.ts';
import { tinyNetwork } from '../tiny-network.ts';
import { boundProject } from './bound-project.ts';
import { toyFiles, toyMachine } from './toy-project.ts';

const SUPERVISED = { learned: 'supervised', projection: 'pca', epochs: 2 };

/**
 * The trainer only notes the images that it is shown, and its network is the list of them. `gap` is how far apart a
 * trained network's features put the kinds, where the shipped one's overlap.
 */
function machineWith(gap, hooks = {}) {
  return () => ({
    ...toyMachine(),
    prepare: async ({ blob }) => ({ views: [[Float32Array.from((await blob.text()).split(' ').slice(1), Number)]] }),
    modelFile: async () => tinyNetwork(),
    openNetworkTrainer() {
      let shown;
      return {
        start: async (_, from) => void (shown = [...(from.state ?? [])]),
        async step({ image: { values, shape } }) {
          for (let i = 0; i < shape[0]; i++) shown.push(`${values[2 * i]} ${values[2 * i + 1]}`);
          await hooks.onStep?.(shown.length / shape[0]);
          return 1;
        },
        check: async () => 1 / shown.length,
        state: async () => [...shown],
        encode: async () => new TextEncoder().encode(shown.join()),
        stop() {},
      };
    },
    openModel: async (recipe) => ({
      time: async () => 0.01,
      provider: 'wasm',
      workers: 1,
      stop() {},
      async embed(images) {
        const features = matrix(images.length, 15);
        images.forEach(({ views: [[[kind, number]]] }, i) => {
          const random = seededRandom(1e5 * kind + number);
          const lead = recipe.base ? gap : 0.3;
          row(features, i).set(Array.from({ length: 12 }, (_, j) => (j === kind ? lead : 0) + random()));
        });
        return features;
      },
    }),
  });
}

async function labelled(machine, each = 200) {
  const toy = await (await boundProject('sort', machine)).drop(toyFiles([each, each]));
  await toy.adoptFolders(['kind0', 'kind1']);
  return toy;
}

async function trained(toy, choices = SUPERVISED) {
  await toy.trainNetwork(choices);
  await toy.finished('network', 'embed');
  return toy;
}

const networkIn = async (toy) => (await toy.exportNetwork()).text();

test('a network that wins is used, and its classifier is scored only on images that it never saw', async () => {
  const toy = await trained(await labelled(machineWith(5)));
  expect(await toy.overview()).toMatchObject({ recipe: 'trained', embedded: 400, sorted: 400 });
  const { model, result } = await toy.networkReport();
  expect(result.test.trained).toBe(1);
  expect(result.test.before).toBeLessThan(0.9);
  const shown = new Set((await networkIn(toy)).split(','));
  expect(shown.size).toBe(model.images);
  expect(result.test.images).toBe(400 - shown.size);

  const file = await toy.exportClassifier();
  expect((await readClassifier(file)).checked).toBe(400 - shown.size);
  const next = await (await boundProject('sort', machineWith(5))).drop(toyFiles([30, 30], 1000));
  await next.startFromFile(file);
  await next.finished('embed', 'predict');
  expect((await next.overview()).recipe).toBe('trained');
  expect(await networkIn(next)).toBe(await networkIn(toy));
  await vi.waitFor(async () => expect((await next.overview()).prediction).toBeDefined());

  const altered = await readClassifier(file);
  altered.network.file = new Blob(['another network']);
  const third = await boundProject('sort', machineWith(5));
  await expect(third.startFromFile(await writeClassifier(altered))).rejects.toThrow('damaged');
  expect(await third.project.models.files.keys()).toEqual([]);
});

test('a whole backup keeps the network, and one of decisions goes back to the usual model', async () => {
  const toy = await trained(await labelled(machineWith(5)));
  const restored = async (holds) => boundProject('sort', machineWith(5), await restore(await backUp(toy.id, holds)));
  const whole = await restored('whole');
  expect((await whole.overview()).recipe).toBe('trained');
  expect(await networkIn(whole)).toBe(await networkIn(toy));
  const bare = await (await restored('decisions')).drop(toyFiles([200, 200]));
  expect(await bare.overview()).toMatchObject({ recipe: 'specimen', embedded: 400, sorted: 400 });
});

test('a network that loses is kept and not used, and a later one takes its place', async () => {
  const toy = await trained(await labelled(machineWith(0)));
  expect((await toy.overview()).recipe).toBe('specimen');
  const first = await networkIn(toy);
  await trained(toy, { ...SUPERVISED, epochs: 1 });
  expect(await networkIn(toy)).not.toBe(first);
  expect(await toy.project.models.files.keys()).toHaveLength(1);
});

test('with no labels a network waits for its test', async () => {
  const toy = await (await boundProject('sort', machineWith(5))).drop(toyFiles([200, 200]));
  await trained(toy, { ...SUPERVISED, learned: 'unsupervised' });
  expect((await toy.networkReport()).result.test).toBeUndefined();
  await expect(toy.testNetworkAgain()).rejects.toThrow('Label more first');
  expect((await toy.overview()).recipe).toBe('specimen');
  await toy.adoptFolders(['kind0', 'kind1']);
  await toy.testNetworkAgain();
  expect((await toy.overview()).recipe).toBe('trained');
});

test('after a pause and a reload, training goes on where it was, with the labels that it began with', async () => {
  const unbroken = await trained(await labelled(machineWith(0)));
  const steps = [];
  const hooks = { onStep: (step) => steps.push(step) === 4 && toy.pause('network') };
  const toy = await labelled(machineWith(0, hooks));
  await toy.trainNetwork(SUPERVISED);
  await vi.waitFor(async () => expect(await toy.project.networkRuns.checkpoint.get()).toBeDefined());
  await toy.reverse('undo');
  const reloaded = await toy.reload();
  await reloaded.finished('network');
  expect(steps).toEqual(steps.map((_, i) => i + 1));
  expect(await networkIn(reloaded)).toBe(await networkIn(unbroken));
  expect(await reloaded.project.networkRuns.checkpoint.get()).toBeUndefined();
});

test('a discarded training does not come back, and too few images or odd epochs are refused', async () => {
  const toy = await labelled(machineWith(5, { onStep: () => toy.pause('network') }));
  await expect(toy.trainNetwork({ ...SUPERVISED, epochs: 1.5 })).rejects.toThrow('whole number');
  await toy.trainNetwork(SUPERVISED);
  await expect(toy.trainNetwork(SUPERVISED)).rejects.toThrow('already');
  await toy.discardTraining();
  expect((await (await toy.reload()).overview()).jobs).toEqual([]);
  await expect((await labelled(machineWith(5), 30)).trainNetwork(SUPERVISED)).rejects.toThrow('at least 100 labelled');
});

test('each epoch shows every example once, in a new order', () => {
  const examplesAt = epochsOf(10, 4, 1);
  const all = [0, 1, 2, 3, 4].flatMap(examplesAt);
  for (const epoch of [all.slice(0, 10), all.slice(10)])
    expect(epoch.toSorted()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(all.slice(0, 10)).not.toEqual(all.slice(10));
});

test('training stops after eight checks with no gain, and keeps the best network', async () => {
  let steps = 0;
  const trainer = { step: async () => ++steps, check: async () => Math.abs(steps - 25), encode: async () => steps };
  const schedule = { steps: 100, learningRate: 1, batchAt: async () => ({}), heldOut: () => [{}] };
  const progress = newProgress();
  const running = train(trainer, schedule, progress);
  while (!(await running.next()).done);
  expect(progress).toMatchObject({ steps: 25 + 8 * 5, best: 25 });
  expect(progress.curve[1]).toEqual({ share: 0.1, training: 8, heldOut: 15 });
});

test('a comparison with too few labels for the whole network is refused before it starts', async () => {
  const toy = await labelled(machineWith(5), 60);
  const [{ source }] = await toy.truthSources();
  await expect(toy.compare(source, [], [], {})).rejects.toThrow('at least 200');
});
