import { mean, sort } from 'd3-array';
import { row, squaredDistance, takeRows, type Matrix } from '../../math/matrix.ts';
import { sampleRows, seededRandom } from '../../math/random.ts';
import { offerableTo } from '../label-groups.ts';
import { centroidOf, nearestFirst, rejectionRatios } from '../ranking.ts';
import type { Cluster } from '../state.ts';
import { bestOffer } from './offers.ts';
import { POLICY } from './policy.ts';
import { firstPageOffer, type Situation } from './situation.ts';

// A pass of growing is one ranking of unsorted images for a group of clusters, which the person then pages through.

/** The images' vectors, a row for each image. Embedding may add to them between two calls. */
export interface Vectors {
  /** 1 for each image that has a vector. */
  readonly embedded: Uint8Array;
  vectors(): Promise<Matrix>;
  /** Squared distances from every image to a point that is made from the vectors. */
  distancesTo(point: (vectors: Matrix) => Matrix): Promise<Float32Array>;
}

export interface GrowingPass {
  images: Uint32Array<ArrayBuffer>;
  /** The expected purity of its first page, if the pass covers only the classifier's candidates. */
  expected?: number;
}

/** Images, and the odds against each. */
interface Ranked {
  images: Uint32Array<ArrayBuffer>;
  odds: Float32Array;
}

function reordered({ images, odds }: Ranked, order: Uint32Array<ArrayBuffer>): Ranked {
  return { images: order.map((rank) => images[rank]), odds: Float32Array.from(order, (rank) => odds[rank]) };
}

function* probabilitiesOf({ odds }: Ranked): Generator<number> {
  for (const against of odds) yield 1 / (1 + against);
}

function embeddedMembers({ state }: Situation, space: Vectors, group: Cluster[]): Uint32Array {
  return state.imagesOf(...group.map(({ number }) => number)).filter((image) => space.embedded[image]);
}

/**
 * A penalty for each leading image that lies nearer to a rejected image than to any member. Rejections that the classifier
 * has `learned` are left out, since its probabilities already allow for them.
 */
async function penaltiesOf(
  situation: Situation,
  space: Vectors,
  group: Cluster[],
  images: Uint32Array,
  learned?: Set<number>,
) {
  const rejected = group
    .flatMap((cluster) => [...cluster.rejected].slice(-POLICY.comparedImages))
    .filter((image) => !learned?.has(image) && space.embedded[image])
    .slice(-POLICY.comparedImages);
  if (!situation.isLearning || rejected.length === 0) return new Float32Array();
  const vectors = await space.vectors();
  const members = embeddedMembers(situation, space, group);
  const sample = sampleRows(members.length, POLICY.comparedImages, seededRandom(0)).map((index) => members[index]);
  const leading = images.subarray(0, POLICY.reorderedCandidates);
  return rejectionRatios(takeRows(vectors, leading), takeRows(vectors, sample), takeRows(vectors, rejected));
}

/** The classifier's candidates, likeliest first. With `onlyLikely`, it leaves out those too far down to be offered. */
async function byProbability(
  situation: Situation,
  space: Vectors,
  group: Cluster[],
  onlyLikely: boolean,
): Promise<Ranked> {
  const { state, predictions } = situation;
  const images: number[] = [];
  const odds: number[] = [];
  for (const { image, probability } of predictions?.candidates(state, group) ?? []) {
    const isPastOffers = images.length >= 2 * POLICY.reorderedCandidates && probability < POLICY.leapProbability;
    if (images.length === POLICY.longestRanking || (onlyLikely && isPastOffers)) break;
    images.push(image);
    odds.push(1 / probability - 1);
  }
  const ranked = { images: Uint32Array.from(images), odds: Float32Array.from(odds) };
  if (images.length === 0) return ranked;
  const penalties = await penaltiesOf(situation, space, group, ranked.images, predictions?.of(group)?.rejected);
  penalties.forEach((penalty, rank) => (ranked.odds[rank] *= penalty ** 2));
  return penalties.length > 0 ? reordered(ranked, nearestFirst(ranked.odds)) : ranked;
}

/** A page of look-alikes is more often right or wrong as a whole, and an image that does not belong stands out on it. */
function alikeFirst(vectors: Matrix, ranked: Ranked): Ranked {
  const images = [...ranked.images.subarray(0, POLICY.reorderedCandidates)];
  const distances = images.map((image) => squaredDistance(row(vectors, image), row(vectors, images[0])));
  const usual = mean(distances) || 1;
  const cost = (rank: number) => Math.log(ranked.odds[rank]) + (POLICY.distancePenalty * distances[rank]) / usual;
  return reordered(ranked, Uint32Array.from(sort(images.keys(), cost)));
}

/** The paper's ranking: nearest to the members' centroid first. */
async function byDistance(situation: Situation, space: Vectors, group: Cluster[]): Promise<Uint32Array<ArrayBuffer>> {
  const members = embeddedMembers(situation, space, group);
  if (members.length === 0) return new Uint32Array();
  // Images embedded during the ranking have no distance yet.
  const embedded = space.embedded.slice();
  const distances = await space.distancesTo((vectors) => centroidOf(takeRows(vectors, members)));
  const isOfferable = offerableTo(situation.state, group);
  const images = nearestFirst(distances, (image) => embedded[image] === 1 && isOfferable(image), POLICY.longestRanking);
  const penalties = await penaltiesOf(situation, space, group, images);
  const penalised = penalties.map((penalty, rank) => penalty * distances[images[rank]]);
  images.set(nearestFirst(penalised).map((rank) => images[rank]));
  return images;
}

/** Just the candidates that are worth their clicks. */
async function plannedPass(situation: Situation, space: Vectors, group: Cluster[]): Promise<GrowingPass> {
  const { pageSize } = situation;
  let ranked = await byProbability(situation, space, group, true);
  const isOnePage = bestOffer(probabilitiesOf(ranked), pageSize).length <= pageSize;
  if (isOnePage) ranked = alikeFirst(await space.vectors(), ranked);
  const { length, purity } = bestOffer(probabilitiesOf(ranked), pageSize);
  return { images: ranked.images.slice(0, length), expected: purity };
}

/** Whatever candidates the classifier has, and then the other images by distance. */
async function openEndedPass(situation: Situation, space: Vectors, group: Cluster[]): Promise<GrowingPass> {
  const { images: candidates } = await byProbability(situation, space, group, false);
  const nearest = await byDistance(situation, space, group);
  if (candidates.length === 0) return { images: nearest };
  const isCandidate = new Uint8Array(situation.state.owners.length);
  for (const image of candidates) isCandidate[image] = 1;
  const others = nearest.filter((image) => !isCandidate[image]);
  const images = new Uint32Array(candidates.length + others.length);
  images.set(candidates);
  images.set(others, candidates.length);
  return { images };
}

export function rankPass(situation: Situation, space: Vectors, group: Cluster[]): Promise<GrowingPass> {
  const purity = firstPageOffer(situation, group)?.purity ?? 0;
  return (purity >= POLICY.leastPurity ? plannedPass : openEndedPass)(situation, space, group);
}
