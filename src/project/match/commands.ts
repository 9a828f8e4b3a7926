import { drawFlukes } from '../../images/drawn-flukes.ts';
import { defaultTuning, type Method } from '../../matching/methods.ts';
import { importDrawn } from '../import/importing.ts';
import { cropSource, exportCatalogue, listCatalogue, nameIndividual, verdictsOn } from './catalogue.ts';
import type { MatchProject } from './match-project.ts';
import { match } from './matching.ts';
import { overview } from './overview.ts';
import { listPhotos, openPhoto, setAside, setCrops } from './photos.ts';
import { activeCrops } from './results.ts';
import { judge, nextPairs, viewPair } from './reviewing.ts';
import { exportRun, listRuns } from './runs.ts';
import { importBoxes, importTruth } from './tables.ts';

/** Returns what was undone or redone, so that the screen can go there. */
async function reverse({ journal }: MatchProject, verb: 'undo' | 'redo') {
  const decision = await journal.reverse(verb);
  return decision && { verb: decision.verb, pair: decision.changes.find((change) => change.kind === 'verdict') };
}

export const matchCommands = {
  importSample: async (project: MatchProject) => importDrawn(project, await drawFlukes()),
  defaultTuning: (project: MatchProject, method: Method) => defaultTuning(method, activeCrops(project).length),
  ...{ overview, reverse, listPhotos, openPhoto, setCrops, setAside, importBoxes, importTruth },
  ...{ match, listRuns, nextPairs, viewPair, judge },
  ...{ listCatalogue, cropSource, verdictsOn, nameIndividual, exportCatalogue, exportRun },
};
