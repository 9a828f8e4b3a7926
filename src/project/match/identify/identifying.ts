import { ROUND_SIFT } from '../../../matching/extractors.ts';
import type { Features } from '../../../matching/features.ts';
import { withProbabilities } from '../../../matching/identify/strength.ts';
import { wholeBox, type Box } from '../../../math/box.ts';
import type { Source } from '../../core/machine.ts';
import { cardMaker, type CardParts, type CropCard } from '../catalogue/cards.ts';
import type { Match } from '../parts.ts';
import { extractFrom } from '../search/extracting.ts';
import { animalOf, comparedWith, type Animal } from './animals.ts';
import type { OpenIndex } from './desk.ts';
import { featuresOf, withIndex, type IndexingParts } from './indexing.ts';
import { findAnimal, openFinder, readPhoto } from './outside-photo.ts';
import { calibrationOf, rank } from './ranking.ts';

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
  candidates: Candidate[];
}

const CANDIDATES = 10;

async function candidatesFor(parts: IdentifyParts, open: OpenIndex, query: Features, asked?: string) {
  const calibration = await calibrationOf(parts, open);
  const ranked = await rank(open, query, comparedWith(parts, asked));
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
    const candidates = await candidatesFor(parts, open, await featuresOf(parts, open, crop), id);
    const card = (await cardMaker(parts))(crop);
    const source = await parts.pixels.sourceOf(crop);
    parts.desk.answered.add(id);
    return { name: card.path, photo: crop.photo, isInProject: true, crop: card, source, box: crop.box, candidates };
  });
}

/** Asks about a photo without adding it to the project. */
export function identifyPhoto(parts: IdentifyParts, file: File): Promise<Answer> {
  return withIndex(parts, async (open) => {
    const { photo, preview, ...picture } = await readPhoto(parts, file);
    const { box, mask } = await findAnimal(parts, { ...picture, blob: preview ?? picture.blob });
    const source = { blob: picture.blob, covers: wholeBox(picture) };
    const [features] = await extractFrom(parts, open.preset, ROUND_SIFT, { source, box, mask });
    const isInProject = parts.crops.list().some((crop) => crop.photo === photo);
    return { name: file.name, photo, isInProject, source, box, candidates: await candidatesFor(parts, open, features) };
  });
}
