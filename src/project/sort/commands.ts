import { drawPlankton } from '../../images/drawn-plankton.ts';
import { importDrawn } from '../import/importing.ts';
import { answerAudit, auditReport, nextAudit } from './auditing.ts';
import { fullTileLength, imageDetails, listClusters, openCluster } from './browsing.ts';
import { cluster, nextClusterSettings, previewLeaves } from './clustering.ts';
import { compare, latestComparison, truthSources } from './comparing.ts';
import * as editing from './editing.ts';
import { addOwnModel, chooseRecipe } from './choosing-models.ts';
import { forecasts } from './forecast.ts';
import { exportHead, importHead, trainHead, useHead } from './heads.ts';
import { countColumns, exportCounts, previewCounts } from './counting.ts';
import { exportEcotaxa, previewEcotaxa } from './ecotaxa-export.ts';
import { exportFeatures, exportFlatLabels, exportLabelFolders, exportLabels } from './exporting.ts';
import { listColumns, listImages } from './filtering.ts';
import { listSources, setCleaning } from './sources.ts';
import { acceptAgreed, nextDispute, settleDispute, teamReport } from './proposals.ts';
import { exportTree } from './tree-zip.ts';
import { cacheFiles, offerCache } from './feature-cache.ts';
import { adoptFolders, listFolders } from './folder-labels.ts';
import { generateObjects } from './generated.ts';
import { growPage, judgePage, rankAgain, setPageByPage, stopGrowing } from './growing.ts';
import * as hierarchy from './hierarchy.ts';
import * as inspection from './inspection.ts';
import { drawMap, lassoed, makeMap } from './map.ts';
import { overview, progressCurve } from './overview.ts';
import type { SortProject } from './sort-project.ts';
import { countHints, prelabel, proposeHints, sortRemainder } from './suggesting.ts';
import { approve, nextCandidate, passOver } from './validating.ts';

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
