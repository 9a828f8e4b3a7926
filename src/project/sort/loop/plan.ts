import { bestOffer, clusteringRate, validatingRate, type Offer } from '../../../sorting/planning.ts';
import type { Cluster } from '../../../sorting/state.ts';
import { countClusterable } from './clustering.ts';
import { labelsOf, offerable } from '../labels/labels.ts';
import type { Opinion } from './learning.ts';
import type { SortProject } from '../sort-project.ts';

/** A page that is expected to be less pure than this will probably be refused. */
const LEAST_PURITY = 0.45;
/** The classifier is slow to give up on a label that has run out, so this many refused pages in a row overrule it. */
const MOST_REFUSALS = 2;

/** A label's candidates, likeliest first, without those that it has rejected or refused since it was last learned. */
export function* candidatesOf(project: SortProject, kin: Cluster[], opinion: Opinion): Generator<[number, number]> {
  const calibrate = project.learning.calibrated(kin[0].id, opinion);
  const open = offerable(project, kin);
  const refused = (image: number) => !opinion.known.doubted.has(image) && kin.some(({ doubted }) => doubted.has(image));
  for (let place = 0, { images, chances } = opinion; place < images.length; place++)
    if (open(images[place]) && !refused(images[place])) yield [images[place], calibrate(chances[place])];
}

function offerOf(project: SortProject, kin: Cluster[], opinion: Opinion): Offer {
  function* chances() {
    // What the first page promises is all that choosing among labels goes by.
    let room = project.pageSize;
    for (const [, chance] of candidatesOf(project, kin, opinion)) {
      yield chance;
      if (--room === 0) return;
    }
  }
  return bestOffer(chances(), project.pageSize);
}

const isResting = ({ journal }: SortProject, kin: Cluster[]) =>
  kin.some(({ restingIn, refusals }) => restingIn === journal.state.clusterings || refusals >= MOST_REFUSALS);

/** A pass for that label, unless the classifier has none that is worth a click. */
export function isWorthGrowing(project: SortProject, kin: Cluster[], opinion: Opinion): boolean {
  return offerOf(project, kin, opinion).purity >= LEAST_PURITY;
}

export interface Plan {
  /** The clusters to grow, in order. With learning, each stands for its label. */
  queue: Cluster[];
  /** Whether growing promises more for each click than validating does. */
  growFirst: boolean;
}

/** What to grow, given how many candidates wait to be validated. */
export function plan(project: SortProject, toValidate: number): Plan {
  const { space, images, learning, journal } = project;
  const unsorted = countClusterable(project);
  if (unsorted === 0) return { queue: [], growFirst: false };
  const { round, clusters } = journal.state;
  const groups = learning.on
    ? labelsOf(project).map((label) => label.clusters)
    : Array.from(clusters.values(), (one) => [one]);

  // Waiting for embedding to end keeps a grown cluster from coming back after every batch.
  const hasNews = ({ grownAmong }: Cluster) => space.count === images.count && grownAmong < space.count;
  const byClusterer = round?.byClusterer ? round : undefined;
  const rival = byClusterer && toValidate === 0 ? clusteringRate(byClusterer, groups) : 0;

  const entries = groups.flatMap((kin) => {
    const cluster = kin.find(({ bookmark }) => bookmark) ?? kin[0];
    const isNew = kin.some(({ grownAmong }) => grownAmong === 0);
    const opinion = learning.opinionOf(kin);
    const { purity, rate } = opinion ? offerOf(project, kin, opinion) : { purity: 0, rate: 0 };
    const flagged = kin.some(({ flagged, grownAmong }) => flagged && (!opinion || grownAmong === 0));
    const isAwake = !isResting(project, kin) || kin.some(hasNews);
    // The rival is judged by what its labels have given, so each of those is grown at least once.
    const pays = isAwake && purity >= LEAST_PURITY && (isNew || rate >= rival);
    const isUntried = kin.every(({ grownAmong }) => grownAmong === 0);
    const due = cluster.bookmark ?? (opinion ? pays || flagged || isUntried : isNew || hasNews(cluster));
    return due ? { cluster, rate, urgency: 4 * +!!cluster.bookmark + 2 * +flagged + +(isNew && !opinion) } : [];
  });
  entries.sort(
    (a, b) =>
      b.urgency - a.urgency ||
      b.rate - a.rate ||
      b.cluster.size - a.cluster.size ||
      a.cluster.number - b.cluster.number,
  );

  const [first] = entries;
  const growFirst =
    !!first &&
    !!byClusterer &&
    learning.on &&
    (!!first.cluster.bookmark || first.rate > validatingRate(byClusterer, unsorted / (byClusterer.size || toValidate)));
  return { queue: entries.map(({ cluster }) => cluster), growFirst };
}
