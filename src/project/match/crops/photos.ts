import { nanoid } from 'nanoid';
import { photoOf, type CropBox, type MatchChange } from '../../../matching/decisions.ts';
import { boundsOf, sizeOf, wholeBox, type Box, type Size } from '../../../math/box.ts';
import { keepDetails, originalOf } from './details.ts';
import type { MatchProject } from '../match-project.ts';

export interface Photo extends Size {
  image: number;
  path: string;
  /** Empty while the whole photo is used. */
  crops: CropBox[];
  /** Its box is the finder's. */
  proposed: boolean;
  aside: boolean;
}

const SMALLEST_CROP = 16;

export const photoName = ({ images }: MatchProject, image: number): string => images.describe(image).key.toString(16);

function describe(project: MatchProject, image: number, path: string): Photo {
  const { width, height } = project.images.describe(image);
  const { crops, aside } = project.journal.state;
  const photo = photoName(project, image);
  const own = project.crops.get(photo);
  const proposed = !!own?.proposed;
  return {
    image,
    path,
    width,
    height,
    proposed,
    crops: proposed ? [{ id: photo, box: own.box }] : (crops.get(photo) ?? []),
    aside: aside.has(photo),
  };
}

/** In the order of their names. */
export async function listPhotos(project: MatchProject): Promise<Photo[]> {
  const photos: Photo[] = [];
  for await (const files of project.images.files())
    for (const { image, path } of files) photos[image] ??= describe(project, image, path);
  const { compare } = new Intl.Collator('en', { numeric: true });
  return photos.sort((a, b) => compare(a.path, b.path));
}

export async function openPhoto(
  project: MatchProject,
  image: number,
): Promise<Photo & { blob: Blob; isPreview: boolean }> {
  const original = await originalOf(project, { image, photo: photoName(project, image) });
  return {
    ...describe(project, image, (await project.images.origin(image)).path),
    blob: original ?? (await project.images.picture(image)).blob,
    isPreview: !original && project.images.describe(image).isPreview,
  };
}

/** Throws if too little of the box is on the photo to be an animal. */
export function checkBox(box: Box, photo: Size): void {
  const [drawn, inside] = [sizeOf(box), sizeOf(boundsOf(box, photo))];
  if (!(Math.min(drawn.width, drawn.height) >= SMALLEST_CROP))
    throw new Error(`A crop must be at least ${SMALLEST_CROP} pixels each way`);
  if (!(inside.width * inside.height >= (drawn.width * drawn.height) / 4 && inside.width > 0)) {
    throw new Error(`The crop lies mostly outside the photo, which is ${photo.width} × ${photo.height} pixels`);
  }
}

function overlap(a: Box, b: Box): number {
  const width = Math.min(a.x1, b.x1) - Math.max(a.x0, b.x0);
  return Math.max(0, width) * Math.max(0, Math.min(a.y1, b.y1) - Math.max(a.y0, b.y0));
}

/** Gives each box without an id that of the crop that it overlaps most, so that verdicts stay with their animal. */
export function recrop(
  project: MatchProject,
  image: number,
  wanted: { id?: string; box: Box }[],
  inherit: boolean,
): MatchChange {
  const photo = photoName(project, image);
  const drawn = project.journal.state.crops.get(photo) ?? [];
  const former =
    drawn.length === 0 ? [{ id: photo, box: wholeBox(project.images.describe(image)) }] : inherit ? drawn : [];
  const crops = wanted.map(({ id, box }) => ({ id: id && photoOf(id) === photo ? id : '', box }));
  const offers = former
    .flatMap(({ id, box }) => crops.map((crop) => ({ id, crop, shared: overlap(box, crop.box) })))
    .sort((a, b) => b.shared - a.shared);
  for (const { id, crop, shared } of offers)
    if (shared > 0 && !crop.id && !crops.some((other) => other.id === id)) crop.id = id;
  for (const crop of crops) crop.id ||= `${photo}~${nanoid(8)}`;
  return { kind: 'crops', photo, crops };
}

/** Replaces a photo's crops. An adjusted crop keeps its id. */
export async function setCrops(
  project: MatchProject,
  image: number,
  crops: { id?: string; box: Box }[],
): Promise<void> {
  for (const { box } of crops) checkBox(box, project.images.describe(image));
  await project.journal.decide(() => ({ verb: 'crop', changes: [recrop(project, image, crops, false)] }));
  keepDetails(project);
}

/** A photo that is set aside is neither matched nor reviewed, and keeps its verdicts. */
export function setAside(project: MatchProject, image: number, aside: boolean): Promise<void> {
  return project.journal.decide(() => ({
    verb: 'aside',
    changes: [{ kind: 'aside', photo: photoName(project, image), aside }],
  }));
}
