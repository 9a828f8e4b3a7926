import { nanoid } from 'nanoid';
import { photoOf, type CropBox, type Facts, type Grades, type MatchChange } from '../../../matching/decisions.ts';
import { areaOf, boundsOf, overlap, sizeOf, wholeBox, type Box, type Size } from '../../../math/box.ts';
import type { Origin } from '../../../storage/schema.ts';
import type { Match } from '../parts.ts';
import { photoName, type Crop } from './crop.ts';
import { keepDetails, type DetailParts } from './details.ts';

export interface GradedCrop {
  id: string;
  grades: Grades;
  sharpness?: number;
  facing?: Crop['facing'];
}

export interface Photo extends Size {
  image: number;
  path: string;
  facts: Facts;
  /** Empty while the whole photo is used. */
  crops: CropBox[];
  /** One for each crop, or one for the whole photo. */
  graded: GradedCrop[];
  /** Its boxes are the finder's. */
  proposed: boolean;
  aside: boolean;
}

const SMALLEST_CROP = 16;

type PhotoParts = Match<'images' | 'journal' | 'crops' | 'origins' | 'sharpness'>;

function describe({ images, journal, sharpness }: PhotoParts, crops: Crop[], origin: Origin): Photo {
  const [{ image, photo, proposed, aside }] = crops;
  const { width, height } = images.describe(image);
  const { state } = journal;
  return {
    image,
    path: origin.path,
    width,
    height,
    facts: { ...origin.facts, ...state.facts.get(photo) },
    crops: proposed ? crops.map(({ id, box }) => ({ id, box })) : (state.crops.get(photo) ?? []),
    graded: crops.map((crop) => ({
      id: crop.id,
      grades: state.grades.get(crop.id) ?? {},
      sharpness: sharpness.of(crop),
      facing: crop.facing,
    })),
    proposed,
    aside,
  };
}

/** In the order of their names. */
export async function listPhotos(parts: PhotoParts): Promise<Photo[]> {
  const origins = await parts.origins.all();
  const crops = parts.crops.byImage();
  const photos = origins.map((origin, image) => describe(parts, crops.get(image)!, origin));
  const { compare } = new Intl.Collator('en', { numeric: true });
  return photos.sort((a, b) => compare(a.path, b.path));
}

export async function openPhoto(
  parts: PhotoParts & Match<'pixels'>,
  image: number,
): Promise<Photo & { blob: Blob; isPreview: boolean }> {
  const { images, pixels } = parts;
  const original = await pixels.originalOf({ image, photo: photoName(images, image) });
  const origin = await images.origin(image);
  return {
    ...describe(parts, parts.crops.byImage().get(image)!, origin),
    blob: original ?? (await images.picture(image)).blob,
    isPreview: !original && images.describe(image).isPreview,
  };
}

/** Throws if too little of the box is on the photo to be an animal. */
export function checkBox(box: Box, photo: Size): void {
  const drawn = sizeOf(box);
  const inside = sizeOf(boundsOf(box, photo));
  // The tests are negated so that they refuse NaN too.
  if (!(Math.min(drawn.width, drawn.height) >= SMALLEST_CROP))
    throw new Error(`A crop must be at least ${SMALLEST_CROP} pixels each way`);
  if (!(inside.width * inside.height >= (drawn.width * drawn.height) / 4 && inside.width > 0)) {
    throw new Error(`The crop lies mostly outside the photo, which is ${photo.width} × ${photo.height} pixels`);
  }
}

/**
 * Gives each box without an id that of the crop that it overlaps most, so that verdicts and individuals stay with their
 * animal. Any overlap is enough for a box that `replaces` the photo's crops. A crop that the person removed comes back
 * only for a box that shares half of the smaller of the two, since they may now be marking its neighbour.
 */
export function recrop(
  { images, journal }: Match<'images' | 'journal'>,
  image: number,
  wanted: { id?: string; box: Box }[],
  replaces: boolean,
): MatchChange {
  const photo = photoName(images, image);
  const drawn = journal.state.crops.get(photo) ?? [];
  const former = Array.from(journal.state.everDrawn.get(photo) ?? [], ([id, box]) => ({
    id,
    box,
    leastShare: replaces && drawn.some((crop) => crop.id === id) ? 0 : 0.5,
  }));
  if (drawn.length === 0 && !journal.state.seen.has(photo))
    former.push({ id: photo, box: wholeBox(images.describe(image)), leastShare: 0 });
  const crops = wanted.map(({ id, box }) => ({ id: id && photoOf(id) === photo ? id : '', box }));
  const offers = former.flatMap(({ id, box, leastShare }) =>
    crops.flatMap((crop) => {
      const shared = overlap(box, crop.box);
      const isEnough = shared > leastShare * Math.min(areaOf(box), areaOf(crop.box));
      // Intersection over union, so that the box that was there before wins over the whole photo.
      return isEnough ? { id, crop, likeness: shared / (areaOf(box) + areaOf(crop.box) - shared) } : [];
    }),
  );
  for (const { id, crop } of offers.sort((a, b) => b.likeness - a.likeness))
    if (!crop.id && !crops.some((other) => other.id === id)) crop.id = id;
  for (const crop of crops) crop.id ||= `${photo}~${nanoid(8)}`;
  return { kind: 'crops', photo, crops };
}

/** Replaces a photo's crops. An adjusted crop keeps its id. */
export async function setCrops(parts: DetailParts, image: number, crops: { id?: string; box: Box }[]): Promise<void> {
  for (const { box } of crops) checkBox(box, parts.images.describe(image));
  await parts.journal.decide(() => ({ verb: 'crop', changes: [recrop(parts, image, crops, false)] }));
  keepDetails(parts);
}
