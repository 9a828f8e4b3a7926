import { greatest } from 'd3-array';
import type { View } from '../../../matching/decisions.ts';
import type { Features } from '../../../matching/features.ts';
import { withProbabilities } from '../../../matching/identify/strength.ts';
import { isSearchable, viewOf } from '../../../matching/views.ts';
import { areaOf, overlap, wholeBox, type Box } from '../../../math/box.ts';
import type { Source } from '../../core/machine.ts';
import { cardMaker, type CardParts, type CropCard } from '../catalogue/cards.ts';
import type { Match } from '../parts.ts';
import { extractFrom } from '../search/extracting.ts';
import { animalOf, comparedWith, type Animal } from './animals.ts';
import type { OpenIndex } from './desk.ts';
import { featuresOf, withIndex, type IndexingParts } from './indexing.ts';
import { findAnimals, openFinder, readPhoto } from './outside-photo.ts';
import { calibrationOf, pairScoresOf, rank } from './ranking.ts';

export type IdentifyParts = IndexingParts & CardParts;

export interface Candidate extends Animal {
  probability: number;
}

/** A photo, and the animals that it may show, likeliest first. */
export interface Answer {
  name: string;
  photo: string;
  /** Whether the project has this very file. */
  isInProject: boolean;
  /** Absent for a photo from outside. */
  crop?: CropCard;
  source: Source;
  box: Box;
  /** How many animals the photo shows, and which of them this is, from the left and from 0. */
  animals: { count: number; place: number };
  /** Whether the project's kind of search covers its view. */
  isSearched: boolean;
  candidates: Candidate[];
}

const CANDIDATES = 10;

async function candidatesFor(parts: IdentifyParts, open: OpenIndex, query: Features, view?: View, asked?: string) {
  const calibration = await calibrationOf(parts, open);
  const scores = asked ? await pairScoresOf(parts, asked) : undefined;
  const ranked = await rank(open, query, comparedWith(parts, view, asked), scores);
  const cardOf = await cardMaker(parts);
  const present = ranked.filter(({ crop }) => parts.crops.has(crop.id));
  const rivals = present.map((one) => ({ ...one, isIndividual: !!parts.identities.graph.individualOf(one.crop.id) }));
  return withProbabilities(rivals, calibration)
    .slice(0, CANDIDATES)
    .map(({ crop, probability }): Candidate => ({ ...animalOf(parts, cardOf, crop.id), probability }));
}

/** Does beforehand what would make the first question slow. */
export function startIdentifying(parts: IdentifyParts): Promise<void> {
  return withIndex(parts, async (open) => {
    await calibrationOf(parts, open);
    await openFinder(parts);
  });
}

/** Frees the memory that questions need. */
export async function stopIdentifying({ desk, jobs }: Match<'desk' | 'jobs'>): Promise<void> {
  await Promise.all([desk.clear(), jobs.stop('index')]);
}

/** Nothing if the crop is gone. */
export function identifyCrop(parts: IdentifyParts, id: string): Promise<Answer | undefined> {
  return withIndex(parts, async (open) => {
    const crop = parts.crops.byId().get(id);
    if (!crop) return;
    const candidates = await candidatesFor(parts, open, await featuresOf(parts, open, crop), crop.view, id);
    const card = (await cardMaker(parts))(crop);
    const source = await parts.pixels.sourceOf(crop);
    parts.desk.answered.add(id);
    const { photo, box } = crop;
    const inPhoto = parts.crops.list().filter((other) => other.photo === photo);
    const place = inPhoto.sort((a, b) => a.box.x0 - b.box.x0).findIndex((other) => other.id === id);
    const animals = { count: inPhoto.length, place };
    const isSearched = isSearchable(crop.view, open.preset);
    return { name: card.path, photo, isInProject: true, crop: card, source, box, animals, isSearched, candidates };
  });
}

/** What the person has said about a photo from outside. */
export interface Asking {
  view?: View;
  /** Which of its animals, from the left and from 0. */
  place?: number;
}

/** Asks about a photo without adding it to the project. */
export function identifyPhoto(parts: IdentifyParts, file: File, asking: Asking = {}): Promise<Answer> {
  return withIndex(parts, async (open) => {
    const { photo, preview, ...picture } = await readPhoto(parts, file);
    const found = await findAnimals(parts, { ...picture, blob: preview ?? picture.blob });
    const animals = { count: found.length, place: (asking.place ?? 0) % found.length };
    const { box, mask } = found[animals.place];
    const source = { blob: picture.blob, covers: wholeBox(picture) };
    const [features] = await extractFrom(parts, open.preset, open.extractor, { source, box, mask }, open.model);
    const isInProject = parts.crops.list().some((crop) => crop.photo === photo);
    const candidates = await candidatesFor(parts, open, features, viewOf(asking.view, open.preset));
    const isSearched = isSearchable(asking.view, open.preset);
    return { name: file.name, photo, isInProject, source, box, animals, isSearched, candidates };
  });
}

/** The id of a photo's crop that is most like a box, once the photo has been imported and its animals have been found. */
export async function cropUnder(parts: IdentifyParts, photo: string, box: Box): Promise<string | undefined> {
  function likeness(crop: { box: Box }): number {
    const shared = overlap(box, crop.box);
    return shared / (areaOf(box) + areaOf(crop.box) - shared);
  }
  await startIdentifying(parts);
  const crops = parts.crops.list().filter((crop) => crop.photo === photo);
  return greatest(crops, likeness)?.id;
}
