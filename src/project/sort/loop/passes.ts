import { mean, sort } from 'd3-array';
import { nanoid } from 'nanoid';
import { row, squaredDistance, takeRows } from '../../../math/matrix.ts';
import { seededRandom, sampleRows } from '../../../math/random.ts';
import type { Bookmark } from '../../../sorting/decisions.ts';
import { startSearch } from '../../../sorting/page-search.ts';
import { bestOffer, SURE } from '../../../sorting/planning.ts';
import { centreOf, nearestFirst, suspicions } from '../../../sorting/ranking.ts';
import type { Cluster } from '../../../sorting/state.ts';
import { kinOf, offerable } from '../labels/labels.ts';
import type { Opinion } from './learning.ts';
import { candidatesOf, isWorthGrowing } from './plan.ts';
import type { SortProject } from '../sort-project.ts';

const LONGEST_RANKING = 100_000;
/** Rejections reorder the head of a ranking, judged against this many members and as many of the latest of them. */
const RECONSIDERED = 300;
const COMPARED = 200;

function membersOf({ journal, space }: SortProject, kin: Cluster[]): Uint32Array {
  return journal.state.imagesOf(...kin.map(({ number }) => number)).filter((image) => space.has(image));
}

/** For the first of these images, how far they resemble what the label has rejected and not yet learned from. */
async function suspicionsOf(project: SortProject, kin: Cluster[], images: ArrayLike<number>, opinion?: Opinion) {
  const fresh = kin
    .flatMap(({ rejected }) => [...rejected].slice(-COMPARED))
    .filter((image) => !opinion?.known.rejected.has(image) && project.space.has(image));
  if (!project.learning.on || fresh.length === 0) return new Float32Array();
  const [vectors, members] = [await project.space.vectors(), membersOf(project, kin)];
  const compared = sampleRows(members.length, COMPARED, seededRandom(0)).map((place) => members[place]);
  const asked = Array.from({ length: Math.min(images.length, RECONSIDERED) }, (_, place) => images[place]);
  return suspicions(takeRows(vectors, asked), takeRows(vectors, compared), takeRows(vectors, fresh.slice(-COMPARED)));
}

/** Images, and the odds against each. */
interface Likely {
  images: Uint32Array<ArrayBuffer>;
  odds: Float32Array;
}

const inOrder = ({ images, odds }: Likely, order: Uint32Array<ArrayBuffer>): Likely => ({
  images: order.map((place) => images[place]),
  odds: new Float32Array(order.length).map((_, rank) => odds[order[rank]]),
});

function* chancesOf({ odds }: Likely) {
  for (const against of odds) yield 1 / (1 + against);
}

/** The classifier's candidates, likeliest first, with suspect ones moved back. A `planned` pass needs only the sure. */
async function byChance(project: SortProject, kin: Cluster[], opinion: Opinion, planned: boolean): Promise<Likely> {
  const room = Math.min(LONGEST_RANKING, opinion.images.length);
  const [images, odds] = [new Uint32Array(room), new Float32Array(room)];
  let count = 0;
  for (const [image, chance] of candidatesOf(project, kin, opinion)) {
    if (count === room || (planned && count >= 2 * RECONSIDERED && chance < SURE)) break;
    images[count] = image;
    odds[count++] = 1 / chance - 1;
  }
  const found = await suspicionsOf(project, kin, images.subarray(0, count), opinion);
  const likely = { images: images.slice(0, count), odds: odds.subarray(0, count) };
  found.forEach((suspicion, place) => (odds[place] *= suspicion ** 2));
  return found.length > 0 ? inOrder(likely, nearestFirst(likely.odds)) : likely;
}

/** What lying a usual distance from the likeliest candidate costs, in log odds. */
const UNLIKENESS = 4.5;

/** A page of look-alikes is right or wrong as a whole more often, and a stranger stands out on it. */
async function alikeFirst({ space }: SortProject, likely: Likely): Promise<Likely> {
  const vectors = await space.vectors();
  const images = [...likely.images.subarray(0, RECONSIDERED)];
  const distances = images.map((image) => squaredDistance(row(vectors, image), row(vectors, images[0])));
  const usual = mean(distances) || 1;
  const cost = (place: number) => Math.log(likely.odds[place]) + (UNLIKENESS * distances[place]) / usual;
  return inOrder(likely, Uint32Array.from(sort(images.keys(), cost)));
}

async function byDistance(project: SortProject, kin: Cluster[]): Promise<Uint32Array<ArrayBuffer>> {
  const { space } = project;
  const members = membersOf(project, kin);
  if (members.length === 0) return new Uint32Array();
  // Images embedded during the ranking have no distance yet.
  const embedded = space.embedded.slice();
  const distances = await space.distancesTo((vectors) => centreOf(takeRows(vectors, members)));
  const open = offerable(project, kin);
  const ranked = nearestFirst(distances, (image) => embedded[image] === 1 && open(image), LONGEST_RANKING);
  const raised = (await suspicionsOf(project, kin, ranked)).map(
    (suspicion, place) => suspicion * distances[ranked[place]],
  );
  ranked.set(nearestFirst(raised).map((place) => ranked[place]));
  return ranked;
}

/**
 * Ranks the images for a pass of growing. Where the classifier has good candidates the pass covers just those.
 * Otherwise it is open-ended: what candidates there are, then the rest by distance from the members' mean.
 */
export async function startPass(project: SortProject, cluster: Cluster): Promise<Bookmark> {
  const { pageSize, learning, notes } = project;
  const kin = kinOf(project, cluster);
  const opinion = learning.opinionOf(kin);
  const planned = !!opinion && isWorthGrowing(project, kin, opinion);
  let likely = opinion
    ? await byChance(project, kin, opinion, planned)
    : { images: new Uint32Array(), odds: new Float32Array() };
  let offer = planned ? bestOffer(chancesOf(likely), pageSize) : undefined;
  if (offer && offer.length <= pageSize) {
    likely = await alikeFirst(project, likely);
    offer = bestOffer(chancesOf(likely), pageSize);
  }
  const chosen = likely.images;
  let images = offer ? chosen.slice(0, offer.length) : await byDistance(project, kin);
  if (!offer && chosen.length > 0) {
    const listed = new Uint8Array(project.images.count);
    for (const image of chosen) listed[image] = 1;
    const rest = images.filter((image) => !listed[image]);
    (images = new Uint32Array(chosen.length + rest.length)).set(chosen);
    images.set(rest, chosen.length);
  }

  // Ids sort by age, so the oldest are the first keys.
  const ranking = `${Date.now().toString(36).padStart(10, '0')}-${nanoid(6)}`;
  notes.putRanking(ranking, images);
  const passes = cluster.bookmark?.passes ?? 0;
  return { ranking, search: startSearch(images.length, pageSize), added: 0, passes, expected: offer?.purity };
}
