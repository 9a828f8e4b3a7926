import { sort } from 'd3-array';
import type { Cluster } from '../state.ts';
import { clusteringYield, validatingYield, type Offer } from './offers.ts';
import { POLICY } from './policy.ts';
import { firstPageOffer, growingGroups, type Situation } from './situation.ts';

export interface Counts {
  images: number;
  embedded: number;
  /** The embedded images that no cluster holds. */
  unsorted: number;
  /** The candidate clusters that wait to be validated. */
  toValidate: number;
}

export interface GrowingQueue {
  /** The clusters to grow, in order. Each stands for the group that it grows with. */
  clusters: Cluster[];
  /** Whether growing promises more for each click than validating does. */
  comesFirst: boolean;
}

/** One group of clusters, and the facts that decide whether and when it is grown. */
interface Entry {
  group: Cluster[];
  cluster: Cluster;
  offer?: Offer;
  isUnderWay: boolean;
  isFlagged: boolean;
  hasUngrownCluster: boolean;
}

const isUngrown = ({ grownAmong }: Cluster) => grownAmong === 0;

function entryOf(situation: Situation, group: Cluster[]): Entry {
  const underWay = group.find(({ bookmark }) => bookmark);
  const offer = firstPageOffer(situation, group);
  return {
    group,
    offer,
    cluster: underWay ?? group[0],
    isUnderWay: !!underWay,
    // Once the classifier ranks a label, a flag counts only until the flagged cluster has been grown.
    isFlagged: group.some((cluster) => cluster.flagged && (!offer || isUngrown(cluster))),
    hasUngrownCluster: group.some(isUngrown),
  };
}

/** `leastYield` is what a page must promise to be better than clustering again. */
function isDue(entry: Entry, { state }: Situation, { images, embedded }: Counts, leastYield: number): boolean {
  const { group, offer, hasUngrownCluster } = entry;
  // Waiting for embedding to end keeps a grown cluster from coming back after every batch.
  const hasNewImages = ({ grownAmong }: Cluster) => embedded === images && grownAmong < embedded;
  if (entry.isUnderWay) return true;
  if (!offer) return hasUngrownCluster || hasNewImages(entry.cluster);
  if (entry.isFlagged || group.every(isUngrown)) return true;

  const isResting = group.some(
    ({ restingIn, refusals }) => restingIn === state.clusterings || refusals >= POLICY.mostRefusals,
  );
  if (isResting && !group.some(hasNewImages)) return false;
  if (offer.purity < POLICY.leastPurity) return false;
  // The yield of clustering is estimated from the new clusters, so each must be grown before it can be compared.
  return hasUngrownCluster || offer.imagesPerClick >= leastYield;
}

/** An unfinished pass comes first, then flags, then new clusters that go by distance, and then the best offers. */
function inOrder(entries: Entry[]): Entry[] {
  const first = (isFirst: boolean) => (isFirst ? 0 : 1);
  return sort(
    entries,
    ({ isUnderWay }) => first(isUnderWay),
    ({ isFlagged }) => first(isFlagged),
    ({ hasUngrownCluster, offer }) => first(hasUngrownCluster && !offer),
    ({ offer }) => -(offer?.imagesPerClick ?? 0),
    ({ cluster }) => -cluster.size,
    ({ cluster }) => cluster.number,
  );
}

/** What to grow next. */
export function growingQueue(situation: Situation, counts: Counts): GrowingQueue {
  const { unsorted, toValidate } = counts;
  if (unsorted === 0) return { clusters: [], comesFirst: false };
  const groups = growingGroups(situation);
  const round = situation.state.round?.byClusterer ? situation.state.round : undefined;
  const leastYield = round && toValidate === 0 ? clusteringYield(round, groups) : 0;
  const entries = groups.map((group) => entryOf(situation, group));
  const due = inOrder(entries.filter((entry) => isDue(entry, situation, counts, leastYield)));
  const clusters = due.map(({ cluster }) => cluster);
  if (due.length === 0 || !round || !situation.isLearning) return { clusters, comesFirst: false };

  const regionSize = unsorted / (round.size || toValidate);
  const [{ isUnderWay, offer }] = due;
  return { clusters, comesFirst: isUnderWay || (offer?.imagesPerClick ?? 0) > validatingYield(round, regionSize) };
}
