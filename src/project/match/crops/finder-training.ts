import { simd } from '../../../compute/cpu/simd.ts';
import {
  fitStudent,
  fitTeacher,
  scoresOf,
  type Finder,
  type Glimpse,
  type Probe,
} from '../../../matching/animal-finder.ts';
import { fitLayout } from '../../../matching/layout.ts';
import { isWellSeen, PATCHES, patchesOutside, strongestPart, windowAround } from '../../../matching/locating.ts';
import { boundsOf, sizeOf, wholeBox, type Box } from '../../../math/box.ts';
import { stackRows, type Matrix } from '../../../math/matrix.ts';
import type { ImageStore, Picture } from '../../../storage/image-store.ts';
import type { Job } from '../../core/jobs.ts';
import type { Model } from '../../core/machine.ts';
import type { Match } from '../parts.ts';
import { imageOf } from './crop.ts';

const PATCH_PIXELS = 14;
const VIEW = { width: PATCH_PIXELS * PATCHES.width, height: PATCH_PIXELS * PATCHES.height };
/** The finder is trained on this many photos. Up to half are ones with a box that the person drew, latest first. */
export const TRAINING_SAMPLE = 32;
const CLOSE_UP_ROUNDS = 2;

export type Networks = Record<'teacher' | 'student', Model>;

/** The boxes that the person drew, by image. */
type Drawn = Map<number, Box[]>;

interface View {
  image: number;
  window: Box;
}

interface Example extends View, Glimpse {
  studentTokens: Matrix;
}

export async function mapsOf(
  { images, machine }: Match<'images' | 'machine'>,
  model: Model,
  image: number,
  window: Box,
  outputs: string[],
): Promise<Matrix[]> {
  return mapsOfPicture({ machine }, model, await images.picture(image), window, outputs);
}

export async function mapsOfPicture(
  { machine }: Match<'machine'>,
  model: Model,
  picture: Picture,
  window: Box,
  outputs: string[],
): Promise<Matrix[]> {
  const view = await machine.view({ blob: picture.blob, covers: wholeBox(picture) }, window, VIEW);
  return (await model.maps(view, VIEW, outputs)).map(({ map }) => map);
}

export function drawnPhotos({ journal, images }: Match<'journal' | 'images'>): Drawn {
  const drawn: Drawn = new Map();
  for (const [photo, crops] of journal.state.crops) {
    const image = imageOf(images, photo);
    const boxes = crops.map(({ box }) => box);
    if (image !== undefined && boxes.length > 0) drawn.set(image, boxes);
  }
  return drawn;
}

function trainingSample(images: ImageStore, drawn: Drawn): number[] {
  // So many boxes come from a table, whose last rows are no more useful than its first. Key order samples it evenly.
  const isFromTable = drawn.size > 4 * TRAINING_SAMPLE;
  const corrected = isFromTable ? images.inKeyOrder((image) => drawn.has(image)) : [...drawn.keys()].reverse();
  const sample = new Set([
    ...corrected.slice(0, TRAINING_SAMPLE / 2),
    ...images.inKeyOrder().subarray(0, TRAINING_SAMPLE),
  ]);
  return [...sample].slice(0, TRAINING_SAMPLE);
}

function animalIn({ tokens, window }: Example, probe: Probe): Box {
  return strongestPart({ ...PATCHES, values: scoresOf(probe, tokens) }, window);
}

/** The first `photos` examples show whole photos. */
function fitFinder(examples: Example[], photos: number, earlier?: Finder): Finder {
  const teacher = fitTeacher(simd, examples);
  const targets = examples.flatMap(({ tokens, outside }) =>
    Array.from(scoresOf(teacher, tokens), (score, patch) => (outside?.[patch] ? -1 : score)),
  );
  const studentTokens = stackRows(examples.map((example) => example.studentTokens));
  const filled = examples.slice(0, photos).filter((example) => isWellSeen(animalIn(example, teacher), example.window));
  const sights = examples.map((example) => ({ ...example, box: animalIn(example, teacher) }));
  return {
    teacher,
    student: fitStudent(simd, studentTokens, Float32Array.from(targets)),
    fillsFrame: filled.length > 0.75 * photos,
    layout: fitLayout(
      sights.filter(({ box, window }) => isWellSeen(box, window)),
      earlier?.layout,
    ),
  };
}

/** The whole network teaches a probe on its first two blocks, from a sample of the photos seen whole and close up. */
export async function trainFinder(
  parts: Match<'images' | 'machine' | 'journal'>,
  { teacher, student }: Networks,
  job: Job,
  earlier?: Finder,
): Promise<Finder> {
  const { images } = parts;
  const drawn = drawnPhotos(parts);
  const sample = trainingSample(images, drawn);

  async function examplesOf(views: View[]): Promise<Example[]> {
    const examples: Example[] = [];
    await job.each([...views.keys()], 2, async (i) => {
      const { image, window } = views[i];
      const [tokens, attention] = await mapsOf(parts, teacher, image, window, ['patches', 'attention']);
      const [studentTokens] = await mapsOf(parts, student, image, window, ['patches']);
      const boxes = drawn.get(image);
      const outside = boxes && patchesOutside(window, boxes);
      examples[i] = { tokens, studentTokens, window, image, outside, attention: attention.values };
    });
    return examples;
  }

  function closeUpOf(example: Example, probe: Probe): Box {
    const size = images.describe(example.image);
    const boxes = drawn.get(example.image);
    const animal = boxes ? boundsOf(boxes[0], size) : animalIn(example, probe);
    return windowAround(animal, example.window, size);
  }

  job.describe('Learning what the animals look like');
  let latest = await examplesOf(sample.map((image) => ({ image, window: wholeBox(images.describe(image)) })));
  const examples = [...latest];
  job.describe('Learning what the animals look like, close up');
  for (let round = 0; round < CLOSE_UP_ROUNDS && latest.length > 0; round++) {
    const probe = fitTeacher(simd, examples);
    const views: View[] = [];
    for (const example of latest) {
      const window = closeUpOf(example, probe);
      // What lies outside the close-up is not the animal, however much it stands out.
      example.outside ??= patchesOutside(example.window, [window]);
      const isCloser = sizeOf(window).width < 0.8 * sizeOf(example.window).width;
      if (round === 0 || isCloser) views.push({ image: example.image, window });
    }
    latest = await examplesOf(views);
    examples.push(...latest);
  }
  return fitFinder(examples, sample.length, earlier);
}
