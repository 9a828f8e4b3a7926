import 'fake-indexeddb/auto';
import { runBenchmarkCommand, runCommand } from '../../src/project/commands.ts';
import { openProject } from '../../src/project/library/opening.ts';
import { createProject } from '../../src/project/library/project-list.ts';

/** A project, new unless an id is given, with its commands bound as the screens see them and a few shortcuts. */
export async function boundProject(kind, makeMachine, id) {
  id ??= await createProject('Toy', kind);
  const machine = makeMachine();
  const project = await openProject(id, machine);
  const shortcuts = {
    id,
    project,
    machine,
    then: undefined,
    benchmark: (name, ...rest) => runBenchmarkCommand(project, name, rest),
    learned: () => toy.benchmark('learned'),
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
      return boundProject(kind, makeMachine, id);
    },
    async rows() {
      const text = await (await (kind === 'sort' ? toy.exportLabels() : toy.exportCatalogue())).text();
      return text
        .trim()
        .split('\r\n')
        .slice(1)
        .map((line) => line.split(','));
    },
  };
  const toy = new Proxy(shortcuts, {
    get: (_, name) => (name in shortcuts ? shortcuts[name] : async (...rest) => runCommand(project, name, rest)),
  });
  return toy;
}

export const tableOf = (...lines) => ({ path: 'table.csv', blob: new Blob([lines.join('\n')]) });
