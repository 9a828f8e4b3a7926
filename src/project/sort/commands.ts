import type { Cleaning } from '../../images/cleaning.ts';
import { drawPlankton } from '../../images/drawn-plankton.ts';
import type { SortSettings } from '../../storage/schema.ts';
import { importDrawn } from '../import/importing.ts';
import type { ImportParts } from '../import/parts.ts';
import { dropEarlierWork, startFromFile, startFromProject } from './classifier/earlier-work.ts';
import { exportClassifier, predictRest, withdrawPredictions } from './classifier/predicting.ts';
import { classifierSummary, earlierExamples, predictionSummary } from './classifier/summary.ts';
import { chartResults, exportChart } from './counts/charts.ts';
import { exportCounts, exportWideCounts, previewCounts } from './counts/counting.ts';
import { countColumns } from './counts/measures.ts';
import { compare, latestComparison, truthSources } from './evaluation/comparing.ts';
import { exportEcotaxa, previewEcotaxa } from './exchange/ecotaxa-export.ts';
import {
  exportFeatures,
  exportFlatLabels,
  exportLabelFolders,
  exportLabels,
  exportRecord,
} from './exchange/exporting.ts';
import { fileProposals, takeProposals } from './exchange/file-proposals.ts';
import { exportTree } from './exchange/tree-export.ts';
import { addOwnModel, chooseRecipe, setCleaning } from './features/choosing-models.ts';
import { forecasts } from './features/forecast.ts';
import { exportHead, importHead } from './features/head-files.ts';
import { trainHead } from './features/heads.ts';
import { drawMap, lassoed, makeMap } from './features/map.ts';
import { listSources } from './features/sources.ts';
import { groupNodes, moveNodes, renameBranch } from './labels/arranging.ts';
import { auditReport, exportAudit } from './labels/audit-report.ts';
import { answerAudit, nextAudit } from './labels/auditing.ts';
import { fullTileLength, imageDetails, listClusters, openCluster } from './labels/browsing.ts';
import { clusterTree, likelyDuplicates } from './labels/cluster-tree.ts';
import {
  dissolveCluster,
  flagCluster,
  keepApart,
  mergeClusters,
  moveImages,
  removeImages,
  renameCluster,
  splitCluster,
} from './labels/editing.ts';
import { describeLabel, labelDetails } from './labels/describing.ts';
import { captions, evidence } from './labels/evidence.ts';
import { listColumns, listImages } from './labels/filtering.ts';
import { labelChoices, labelImages } from './labels/label-as.ts';
import { labelTree, openLabel, renameLabel } from './labels/label-tree.ts';
import { adoptFolders, listFolders } from './labels/folder-labels.ts';
import { answerMislabelled, countMislabelled, findMislabelled, nextMislabelled } from './labels/mislabelled.ts';
import {
  acceptAgreed,
  exportAnswers,
  mergeAnswers,
  nextDispute,
  settleDispute,
  teamReport,
} from './labels/team-labels.ts';
import { cluster, nextClusterSettings, previewLeaves } from './loop/clustering.ts';
import { growPage, judgePage, rankAgain, reverse, setPageByPage, stopGrowing } from './loop/growing.ts';
import { countHints, proposeHints, reviewPredictions } from './loop/suggesting.ts';
import { approve, nextCandidate, passOver } from './loop/validating.ts';
import { exportNetwork, forecastNetwork, networkReport } from './network/reporting.ts';
import {
  discardTraining,
  resumeNetwork,
  testNetworkAgain,
  trainNetwork,
  type NetworkParts,
} from './network/training.ts';
import { overview, progressCurve } from './overview.ts';
import type { Sort } from './parts.ts';
import { exportArchive, exportNameList, previewArchive } from './publishing/archive.ts';
import { methodsRecord } from './publishing/methods.ts';
import { describeSamples } from './samples/editing.ts';
import { listSamples } from './samples/listing.ts';

/** The settings that can be set as they are. The others have commands that check them or start work. */
type Configurable = Pick<SortSettings, 'name' | 'seed' | 'dimensions' | 'clickLearning' | 'countColumns'>;

/** What the screens can ask of a Sort project, in the order of the folders. */
export const sortCommands = {
  overview,
  progressCurve,
  configure: ({ settings }: Sort<'settings'>, change: Partial<Configurable>) => settings.revise(change),
  importSample: async (parts: ImportParts) => importDrawn(parts, await drawPlankton()),

  // Features
  chooseRecipe,
  addOwnModel,
  forecasts,
  listSources,
  async setCleaning(parts: NetworkParts, source: string, cleaning: Cleaning) {
    await setCleaning(parts, source, cleaning);
    await resumeNetwork(parts);
  },
  trainHead,
  exportHead,
  importHead,
  dropHead: ({ features }: Sort<'features'>) => features.useHead(),
  makeMap,
  drawMap,
  lassoed,

  // The whole network
  forecastNetwork,
  trainNetwork,
  discardTraining,
  testNetworkAgain,
  networkReport,
  exportNetwork,

  // The classifier
  startFromFile,
  startFromProject,
  dropEarlierWork,
  predictRest,
  withdrawPredictions,
  exportClassifier,
  classifierSummary,
  predictionSummary,
  earlierExamples,

  // The loop
  nextClusterSettings,
  previewLeaves,
  cluster,
  reviewPredictions,
  countHints,
  proposeHints,
  nextCandidate,
  approve,
  passOver,
  growPage,
  judgePage,
  setPageByPage,
  rankAgain,
  stopGrowing,
  reverse,

  // Labels
  listImages,
  listColumns,
  listClusters,
  openCluster,
  imageDetails,
  fullTileLength,
  captions,
  evidence,
  moveImages,
  splitCluster,
  labelChoices,
  labelImages,
  labelTree,
  openLabel,
  renameLabel,
  labelDetails,
  describeLabel,
  removeImages,
  renameCluster,
  flagCluster,
  mergeClusters,
  keepApart,
  dissolveCluster,
  clusterTree,
  likelyDuplicates,
  groupNodes,
  renameBranch,
  moveNodes,
  listFolders,
  adoptFolders,
  taxonNames: ({ taxonomy }: Sort<'taxonomy'>) => taxonomy.names,
  nextAudit,
  answerAudit,
  auditReport,
  exportAudit,
  findMislabelled,
  countMislabelled,
  nextMislabelled,
  answerMislabelled,
  exportAnswers,
  mergeAnswers,
  teamReport,
  acceptAgreed,
  nextDispute,
  settleDispute,

  // Samples
  listSamples,
  describeSamples,

  // Exchange
  fileProposals,
  takeProposals,
  exportLabels,
  exportRecord,
  exportFlatLabels,
  exportLabelFolders,
  exportFeatures,
  exportTree,
  previewEcotaxa,
  exportEcotaxa,

  // Counts
  countColumns,
  previewCounts,
  exportCounts,
  exportWideCounts,
  chartResults,
  exportChart,

  // Publishing
  exportNameList,
  previewArchive,
  exportArchive,
  methodsRecord,

  // Evaluation
  truthSources,
  compare,
  latestComparison,
};
