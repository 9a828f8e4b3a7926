import 'fake-indexeddb/auto';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { matrix, row } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { commands } from '../../src/project/commands.ts';
import { resumeWork } from '../../src/project/importing.ts';
import { Project } from '../../src/project/project.ts';
import { createProject } from '../../src/project/shelf.ts';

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
function toyMachine() {
  const compute = inProcessCompute();
  const machine = {
    embedded: 0,
    compute: async () => compute,
    inspect: async (_, { width, height }) => ({ width, height }),
    background: async () => ({ colour: [255, 255, 255], plain: true }),
    prepare: async ({ blob }) => (await blob.text()).split(' ').slice(1).map(Number),
    openModel: async () => ({
      provider: 'wasm',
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

/** A project with its commands bound, as the screens see it. */
export async function toyProject(id) {
  id ??= await createProject('Toy');
  const machine = toyMachine();
  const project = await Project.open(id, machine);
  await resumeWork(project);
  const bound = Object.entries(commands).map(([name, command]) => [name, async (...rest) => command(project, ...rest)]);
  const toy = {
    ...Object.fromEntries(bound),
    id,
    project,
    machine,
    async give(files, top = 'drop/') {
      await toy.gatherFiles(
        Object.entries(files).map(([path, bytes]) => ({ path: top + path, file: new Blob([bytes]) })),
      );
      await toy.importFiles();
    },
    async drop(files, top) {
      await toy.give(files, top);
      await toy.finished('import', 'embed');
      return toy;
    },
    reload() {
      project.close();
      return toyProject(id);
    },
    pathOf: async (image) => (await project.images.origin(image)).path,
    rows: async () =>
      (await (await toy.exportLabels()).text())
        .trim()
        .split('\r\n')
        .slice(1)
        .map((line) => line.split(',')),
  };
  return toy;
}
