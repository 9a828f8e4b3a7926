import { drawFlukes } from '../../images/drawn-flukes.ts';
import { METHODS, type Method } from '../../matching/methods.ts';
import { importDrawn } from '../import/importing.ts';
import type { ImportParts } from '../import/parts.ts';
import { cropSource, listCatalogue, listIndividuals, openCrop } from './catalogue/catalogue.ts';
import {
  addIndividualAlias,
  assignToIndividual,
  declareNew,
  describeEncounter,
  describeIndividual,
  mergeIndividuals,
  previewSplit,
  setIndividualId,
  splitIndividual,
} from './catalogue/editing.ts';
import { previewIdPrefix, setIdPrefix } from './catalogue/id-prefix.ts';
import { openIndividual } from './catalogue/individual-page.ts';
import { previewMerge } from './catalogue/merge-preview.ts';
import { exportHtmlCatalogue } from './catalogue/printing.ts';
import { adoptFolders, listFolders } from './catalogue/known-animals.ts';
import { listBursts } from './crops/bursts.ts';
import { describePhoto, describePhotos, setAside } from './crops/describing.ts';
import { findAgain, setFinding } from './crops/finding.ts';
import { measureSharpness } from './crops/measuring.ts';
import { listPhotos, openPhoto, setCrops } from './crops/photos.ts';
import { exportCatalogue } from './exchange/catalogue-csv.ts';
import { exportIndividualFolders, exportVerdicts } from './exchange/exporting.ts';
import { countPreviews } from './exchange/photo-files.ts';
import { importBoxes, importCatalogue } from './exchange/tables/importing.ts';
import { importTruth } from './exchange/tables/truth.ts';
import { exportWildbook, wildbookPrefix } from './exchange/wildbook-export.ts';
import { identifyCommands } from './identify/commands.ts';
import { exportDescriptor, importDescriptor } from './improving/descriptor-files.ts';
import { overview } from './overview.ts';
import type { Match } from './parts.ts';
import { exportArchive, previewArchive } from './publishing/archive.ts';
import { methodsRecord } from './publishing/methods.ts';
import {
  estimateAbundance,
  exportHistories,
  previewHistories,
  setCensus,
  usualOccasions,
} from './results/capture-histories.ts';
import { exportDiscovery, exportYears, summariseResults } from './results/summary.ts';
import { exportAnswers, mergeAnswers } from './review/answers.ts';
import { dealPacks, openPack } from './review/packs.ts';
import { viewPair } from './review/pair-view.ts';
import { acceptAgreed, teamReport } from './review/proposals.ts';
import { nextPair, nextPairs } from './review/reviewing.ts';
import { judge } from './review/verdicts.ts';
import { match } from './search/matching.ts';
import { exportRun, listRuns } from './search/runs.ts';

/** Returns what was undone or redone, so that the screen can go there. */
async function reverse({ journal }: Match<'journal'>, verb: 'undo' | 'redo') {
  const decision = await journal.reverse(verb);
  return decision && { verb: decision.verb, pair: decision.changes.find((change) => change.kind === 'verdict') };
}

async function importSample(parts: ImportParts): Promise<void> {
  return importDrawn(parts, await drawFlukes());
}

function defaultTuning({ crops }: Match<'crops'>, method: Method) {
  return METHODS[method].defaultTuning(crops.active().length);
}

export const matchCommands = {
  overview,
  reverse,
  importSample,

  listPhotos,
  openPhoto,
  setCrops,
  setAside,
  describePhotos,
  listBursts,
  measureSharpness,
  findAgain,
  setFinding,

  defaultTuning,
  match,
  listRuns,
  exportDescriptor,
  importDescriptor,

  ...identifyCommands,

  nextPair,
  nextPairs,
  viewPair,
  judge,
  dealPacks,
  openPack,
  exportAnswers,
  mergeAnswers,
  teamReport,
  acceptAgreed,

  listCatalogue,
  listIndividuals,
  openIndividual,
  openCrop,
  cropSource,
  describeIndividual,
  describePhoto,
  declareNew,
  setIndividualId,
  addIndividualAlias,
  describeEncounter,
  previewIdPrefix,
  setIdPrefix,
  exportHtmlCatalogue,
  previewMerge,
  assignToIndividual,
  mergeIndividuals,
  previewSplit,
  splitIndividual,
  listFolders,
  adoptFolders,

  importBoxes,
  importTruth,
  importCatalogue,
  exportCatalogue,
  exportIndividualFolders,
  countPreviews,
  exportVerdicts,
  exportRun,
  exportWildbook,
  wildbookPrefix,

  previewArchive,
  exportArchive,
  methodsRecord,

  setCensus,
  summariseResults,
  estimateAbundance,
  exportDiscovery,
  exportYears,
  usualOccasions,
  previewHistories,
  exportHistories,
};
