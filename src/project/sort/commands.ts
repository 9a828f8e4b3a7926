import { drawPlankton } from '../../images/drawn-plankton.ts';
import { importDrawn } from '../import/importing.ts';
import { answerAudit, auditReport, nextAudit } from './labels/auditing.ts';
import { fullTileLength, imageDetails, listClusters, openCluster } from './labels/browsing.ts';
import { cluster, nextClusterSettings, previewLeaves } from './loop/clustering.ts';
import { compare, latestComparison, truthSources } from './evaluation/comparing.ts';
import * as editing from './labels/editing.ts';
import { addOwnModel, chooseRecipe } from './features/choosing-models.ts';
import { forecasts } from './features/forecast.ts';
import { exportHead, importHead, trainHead, useHead } from './features/heads.ts';
import { countColumns, exportCounts, previewCounts } from './exchange/counting.ts';
import { exportEcotaxa, previewEcotaxa } from './exchange/ecotaxa-export.ts';
import { exportFeatures, exportFlatLabels, exportLabelFolders, exportLabels } from './exchange/exporting.ts';
import { listColumns, listImages } from './labels/filtering.ts';
import { listSources, setCleaning } from './features/sources.ts';
import { acceptAgreed, nextDispute, settleDispute, teamReport } from './labels/proposals.ts';
import { exportTree } from './exchange/tree-zip.ts';
import { cacheFiles, offerCache } from './features/feature-cache.ts';
import { adoptFolders, listFolders } from './labels/folder-labels.ts';
import { generateObjects } from './evaluation/generated.ts';
import { growPage, judgePage, rankAgain, setPageByPage, stopGrowing } from './loop/growing.ts';
import * as hierarchy from './labels/hierarchy.ts';
import * as inspection from './evaluation/benchmark-commands.ts';
import { drawMap, lassoed, makeMap } from './features/map.ts';
import { overview, progressCurve } from './overview.ts';
import type { SortProject } from './sort-project.ts';
import { countHints, prelabel, proposeHints, sortRemainder } from './loop/suggesting.ts';
import { approve, nextCandidate, passOver } from './loop/validating.ts';

export const sortCommands = {
  importSample: async (project: SortProject) => importDrawn(project, await drawPlankton()),
  ...{ listFolders, adoptFolders, chooseRecipe, addOwnModel, forecasts },
  ...{ trainHead, exportHead, importHead },
  dropHead: (project: SortProject) => useHead(project),
  learned: ({ learning }: SortProject) => learning.catchUp().then(() => learning.seconds),
  ...{ cluster, nextClusterSettings, nextCandidate, approve, passOver },
  ...{ growPage, judgePage, setPageByPage, rankAgain, stopGrowing },
  ...{ overview, progressCurve, listImages, listClusters, openCluster, imageDetails, fullTileLength },
  ...{ exportFlatLabels, exportLabelFolders, exportFeatures, exportTree, previewEcotaxa, exportEcotaxa },
  ...{ countColumns, previewCounts, exportCounts, listColumns, listSources, setCleaning, countHints, proposeHints },
  taxonNames: ({ taxa }: SortProject) => Array.from(taxa.values(), ({ name }) => name),
  ...{ teamReport, acceptAgreed, nextDispute, settleDispute },
  ...{ exportLabels, cacheFiles, offerCache },
  ...{ previewLeaves, prelabel, sortRemainder, compare, latestComparison, truthSources },
  ...{ makeMap, drawMap, lassoed, generateObjects },
  ...{ nextAudit, answerAudit, auditReport },
  ...hierarchy,
  ...editing,
  ...inspection,
};
