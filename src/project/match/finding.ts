import { fitStudent, fitTeacher, scoresOf, type Glimpse, type Probe } from '../../matching/animal-finder.ts';
import {
  CONTEXT,
  locate,
  maskOf,
  PATCHES,
  patchesOutside,
  strongestPart,
  widened,
  windowAround,
  type Finding,
} from '../../matching/locating.ts';
import { simd } from '../../compute/cpu/simd.ts';
import { boundsOf, sizeOf, wholeBox, type Box } from '../../math/box.ts';
import { stackRows, type Matrix } from '../../math/matrix.ts';
import type { Job } from '../jobs.ts';
import type { Model } from '../machine.ts';
import { keepDetails } from './details.ts';
import { boxSignature, type MatchProject } from './match-project.ts';

const PATCH = 14;
const VIEW = { width: PATCH * PATCHES.width, height: PATCH * PATCHES.height };
/** The finder learns from this many photos. Up to half are ones with a box that the person drew, latest first. */
const LESSONS = 32;

async function mapsOf(
  { images, machine }: MatchProject,
  model: Model,
  image: number,
  window: Box,
  outputs: string[],
): Promise<Matrix[]> {
  const picture = await images.picture(image);
  const view = await machine.view({ blob: picture.blob, covers: wholeBox(picture) }, window, VIEW);
  return (await model.maps(view, VIEW, outputs)).map(({ map }) => map);
}

function drawnPhotos({ journal, images }: MatchProject): Map<number, Box[]> {
  const drawn = [...journal.state.crops].flatMap(([photo, crops]): [number, Box[]][] => {
    const image = images.find(BigInt(`0x${photo}`));
    return image === undefined || crops.length === 0 ? [] : [[image, crops.map(({ box }) => box)]];
  });
  return new Map(drawn);
}

/** The whole network teaches a probe on its first two blocks, from a sample of the photos seen whole and close up. */
async function learn(project: MatchProject, student: Model, job: Job): Promise<Probe> {
  const { images, machine } = project;
  const drawn = drawnPhotos(project);
  // A table's boxes come in no telling order, so among many the order of the keys decides.
  const corrected =
    drawn.size > 4 * LESSONS ? images.inKeyOrder((image) => drawn.has(image)) : [...drawn.keys()].reverse();
  const sample = [...new Set([...corrected.slice(0, LESSONS / 2), ...images.inKeyOrder().subarray(0, LESSONS)])].slice(
    0,
    LESSONS,
  );
  const teacher = await machine.openNetwork('dinov2.onnx', 'summary12');

  type Look = Glimpse & { early: Matrix; window: Box; image: number };
  async function glimpse(asked: { image: number; window: Box }[]) {
    const seen: Look[] = [];
    await job.each([...asked.keys()], 2, async (i) => {
      const { image, window } = asked[i];
      const [tokens, attention] = await mapsOf(project, teacher, image, window, ['patches', 'attention']);
      const [early] = await mapsOf(project, student, image, window, ['patches']);
      const outside = drawn.has(image) ? patchesOutside(window, drawn.get(image)!) : undefined;
      seen[i] = { tokens, early, window, image, outside, attention: attention.values };
    });
    return seen;
  }

  try {
    job.describe('Learning what the animals look like');
    let latest = await glimpse(sample.map((image) => ({ image, window: wholeBox(images.describe(image)) })));
    const all = [...latest];
    job.describe('Learning what the animals look like, close up');
    for (let round = 0; round < 2 && latest.length > 0; round++) {
      const probe = fitTeacher(simd, all);
      const asked = latest.flatMap((look) => {
        const { image, window, tokens } = look;
        const size = images.describe(image);
        const part = drawn.has(image)
          ? boundsOf(drawn.get(image)![0], size)
          : strongestPart({ ...PATCHES, values: scoresOf(probe, tokens) }, window);
        const next = windowAround(part, window, size);
        // What lies outside the next look is not the animal, however much it stands out.
        look.outside ??= patchesOutside(window, [next]);
        return round === 0 || sizeOf(next).width < 0.8 * sizeOf(window).width ? { image, window: next } : [];
      });
      all.push(...(latest = await glimpse(asked)));
    }
    const fine = fitTeacher(simd, all);
    const scores = all.flatMap(({ tokens, outside }) =>
      Array.from(scoresOf(fine, tokens), (score, patch) => (outside?.[patch] ? -1 : score)),
    );
    return fitStudent(simd, stackRows(all.map(({ early }) => early)), Float32Array.from(scores));
  } finally {
    teacher.stop();
  }
}

/** Photos that need a box, under their name, and drawn boxes that need a mask, under their signature. */
function wanted(project: MatchProject): { key: string; image: number; box?: Box }[] {
  if (!project.findsAnimals) return [];
  return [...project.crops.values()].flatMap(({ image, photo, box, mask, aside }) => {
    if (mask || aside) return [];
    return project.journal.state.crops.has(photo)
      ? { key: boxSignature(photo, box), image, box }
      : { key: photo, image };
  });
}

async function findAll(project: MatchProject, job: Job): Promise<void> {
  const { database, machine, images } = project;
  if (wanted(project).length === 0) return;
  const stored = await database.read.get('finder', 'project');
  project.finderIsMissing =
    !(await machine.canLoad('dinov2-early-int8.onnx')) || !(stored || (await machine.canLoad('dinov2.onnx')));
  if (project.finderIsMissing) return;

  const student = await machine.openNetwork('dinov2-early-int8.onnx', 'summary2');
  try {
    const corrections = drawnPhotos(project).size;
    // New photos get the benefit of corrections, and of a fuller sample. A mask alone is not worth learning again for.
    const isStale =
      stored &&
      wanted(project).some(({ box }) => !box) &&
      (stored.corrections !== corrections || stored.photos < Math.min(LESSONS, images.count));
    let probe = stored?.probe;
    if (!probe || (isStale && (await machine.canLoad('dinov2.onnx')))) {
      const finder = { probe: (probe = await learn(project, student, job)), corrections, photos: images.count };
      await database.write(['finder'], (writing) => [writing.objectStore('finder').put(finder, 'project')]);
      project.taughtBy = corrections;
    }

    job.describe('');
    await job.each(wanted(project), 2 * machine.threads, async ({ key, image, box }) => {
      const look = async (window: Box) => ({
        ...PATCHES,
        values: scoresOf(probe, (await mapsOf(project, student, image, window, ['patches']))[0]),
      });
      const window = box && widened(box, CONTEXT);
      const finding: Finding = window
        ? { box, mask: maskOf(await look(window), window, box) }
        : await locate(images.describe(image), look);
      await database.write(['findings'], (writing) => [writing.objectStore('findings').put(finding, key)]);
      project.findings.set(key, finding);
    });
  } finally {
    student.stop();
  }
  keepDetails(project);
}

/** Finds what boxes and masks are missing. Without the network, the whole photos are matched. */
export function startFinding(project: MatchProject): void {
  if (wanted(project).length > 0) project.jobs.start('find', (job) => findAll(project, job));
}

/** Learns anew, with the person's boxes, and proposes again for every photo that has none. */
export async function findAgain(project: MatchProject): Promise<void> {
  await Promise.all([project.jobs.stop('find'), project.jobs.stop('match')]);
  await project.database.write(['finder', 'findings'], (writing) => [
    writing.objectStore('finder').clear(),
    writing.objectStore('findings').clear(),
  ]);
  project.findings.clear();
  await project.configure({ matching: false, findings: (project.settings.findings ?? 0) + 1 });
  startFinding(project);
}

/** Off, photos are matched whole, or by their drawn boxes, water and all. */
export async function setFinding(project: MatchProject, on: boolean): Promise<void> {
  await Promise.all([project.jobs.stop('find'), project.jobs.stop('match')]);
  await project.configure({ matching: false, options: { ...project.settings.options, mask: on ? undefined : false } });
  startFinding(project);
}
