import { group } from 'd3-array';
import { drawFlukes } from '../../images/drawn-flukes.ts';
import { defaultTuning, type Method } from '../../matching/methods.ts';
import { importDrawn } from '../import/importing.ts';
import { importTables } from '../import/inspection.ts';
import * as catalogue from './catalogue/catalogue.ts';
import { exportCatalogue, exportIndividualFolders, exportVerdicts } from './exchange/exporting.ts';
import { findMarks } from './search/extracting.ts';
import { findAgain, setFinding } from './crops/finding.ts';
import * as knownAnimals from './catalogue/known-animals.ts';
import type { MatchProject } from './match-project.ts';
import { match } from './search/matching.ts';
import { overview } from './overview.ts';
import { dealPacks, openPack } from './review/packs.ts';
import { viewPair } from './review/pair-view.ts';
import { listPhotos, openPhoto, setAside, setCrops } from './crops/photos.ts';
import { acceptAgreed, teamReport } from './review/proposals.ts';
import { activeCrops } from './search/results.ts';
import { judge, nextPair, nextPairs } from './review/reviewing.ts';
import { exportRun, listRuns, scoreCatalogue } from './search/runs.ts';
import * as sightings from './exchange/capture-histories.ts';
import { importBoxes, importTruth } from './exchange/tables.ts';
import { exportWildbook, wildbookPrefix } from './exchange/wildbook-export.ts';

/** Returns what was undone or redone, so that the screen can go there. */
async function reverse({ journal }: MatchProject, verb: 'undo' | 'redo') {
  const decision = await journal.reverse(verb);
  return decision && { verb: decision.verb, pair: decision.changes.find((change) => change.kind === 'verdict') };
}

/** A photo's label is the id of its individuals. */
function importedFiles(project: MatchProject) {
  const crops = group(project.crops.values(), ({ image }) => image);
  const idsIn = (image: number) => crops.get(image)!.flatMap(({ id }) => project.graph.individualOf(id)?.id ?? []);
  return importTables(project, ({ image }) => idsIn(image).join(' '));
}

export const matchCommands = {
  importedFiles,
  importSample: async (project: MatchProject) => importDrawn(project, await drawFlukes()),
  defaultTuning: (project: MatchProject, method: Method) => defaultTuning(method, activeCrops(project).length),
  ...{ overview, reverse, listPhotos, openPhoto, setCrops, setAside, importBoxes, importTruth, findAgain, setFinding },
  ...{ findMarks, match, listRuns, scoreCatalogue, nextPair, nextPairs, viewPair, judge },
  ...{ dealPacks, openPack, teamReport, acceptAgreed },
  ...{ exportCatalogue, exportIndividualFolders, exportVerdicts, exportRun, exportWildbook, wildbookPrefix },
  ...catalogue,
  ...knownAnimals,
  ...sightings,
};
