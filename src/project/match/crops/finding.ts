import { scoresOf, type Finder } from '../../../matching/animal-finder.ts';
import { CONTEXT, isWellSeen, locate, maskOf, PATCHES, widened, type Finding } from '../../../matching/locating.ts';
import { wholeBox, type Box } from '../../../math/box.ts';
import type { Job } from '../../core/jobs.ts';
import { keepDetails } from './details.ts';
import { drawnPhotos, learnFinder, LESSONS, mapsOf, type Networks } from './finder-learning.ts';
import { boxSignature, type Crop, type MatchProject } from '../match-project.ts';
import { burstPass } from '../search/results.ts';

const FILES = { teacher: 'dinov2-int8.onnx', student: 'dinov2-early-int8.onnx' } as const;

interface Wanted {
  key: string;
  image: number;
  box?: Box;
}

function unmasked(project: MatchProject): Crop[] {
  return project.findsAnimals ? [...project.crops.values()].filter(({ mask, aside }) => !mask && !aside) : [];
}

/** A box or a mask changes a crop's pixels, which ends its pairs. So one that was matched without waits to be asked. */
function isHeldBack({ findsInMatched, searches, settings }: MatchProject, { signature }: Crop): boolean {
  return !findsInMatched && searches.has(burstPass(settings.options.preset), signature);
}

export function countHeldBack(project: MatchProject): number {
  return unmasked(project).filter((crop) => isHeldBack(project, crop)).length;
}

/** Photos that need a box, under their name, and drawn boxes that need a mask, under their signature. */
function wanted(project: MatchProject): Wanted[] {
  return unmasked(project)
    .filter((crop) => !isHeldBack(project, crop))
    .map(({ image, photo, box }) =>
      project.journal.state.crops.has(photo) ? { key: boxSignature(photo, box), image, box } : { key: photo, image },
    );
}

/** The teacher checks the student's work when at most this many photos wait. It takes a tenth of a second for each. */
const MOST_CHECKED = 1000;

/** The student knows textures and not shapes, so an animal that is small in its frame is left to the teacher. */
async function findIn(
  project: MatchProject,
  networks: Networks,
  finder: Finder,
  { image, box }: Wanted,
  checked: boolean,
): Promise<Finding> {
  const lookBy = (who: keyof Networks) => async (window: Box) => ({
    ...PATCHES,
    values: scoresOf(finder[who], (await mapsOf(project, networks[who], image, window, ['patches']))[0]),
  });
  if (box) {
    const window = widened(box, CONTEXT);
    const look = lookBy(finder.fillsFrame && !checked ? 'student' : 'teacher');
    return { box, mask: maskOf(await look(window), window, box) };
  }
  const photo = project.images.describe(image);
  const quick = finder.fillsFrame ? await locate(photo, lookBy('student')) : undefined;
  if (!quick || !isWellSeen(quick.box, wholeBox(photo))) return locate(photo, lookBy('teacher'));
  return checked ? locate(photo, lookBy('teacher'), quick.box) : quick;
}

async function findAll(project: MatchProject, job: Job): Promise<void> {
  const { database, machine, images } = project;
  if (wanted(project).length === 0) return;
  project.finderIsMissing = (await Promise.all(Object.values(FILES).map(machine.canLoad))).includes(false);
  if (project.finderIsMissing) {
    project.findsInMatched = false;
    return;
  }

  const networks = { student: await machine.openNetwork(FILES.student, 'finder2') } as Networks;
  try {
    await job.checkpoint();
    networks.teacher = await machine.openNetwork(FILES.teacher, 'finder12');
    const corrections = drawnPhotos(project).size;
    let finder = await database.read.get('finder', 'project');
    // New photos get the benefit of corrections, and of a fuller sample. A mask alone is not worth learning again for.
    const isStale = (known: NonNullable<typeof finder>) =>
      wanted(project).some(({ box }) => !box) &&
      (known.corrections !== corrections || known.photos < Math.min(LESSONS, images.count));
    if (!finder || isStale(finder)) {
      const learned = (finder = { ...(await learnFinder(project, networks, job)), corrections, photos: images.count });
      await database.write(['finder'], (writing) => [writing.objectStore('finder').put(learned, 'project')]);
      project.taughtBy = corrections;
    }

    job.describe('');
    const due = wanted(project);
    await job.each(due, 2 * machine.threads, async (place) => {
      const finding = await findIn(project, networks, finder, place, due.length <= MOST_CHECKED);
      await database.write(['findings'], (writing) => [writing.objectStore('findings').put(finding, place.key)]);
      project.findings.set(place.key, finding);
    });
  } finally {
    for (const network of Object.values(networks)) network.stop();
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
  project.findsInMatched = true;
  await project.configure({ matching: false, findings: (project.settings.findings ?? 0) + 1 });
  startFinding(project);
}

/** Off, photos are matched whole, or by their drawn boxes, water and all. */
export async function setFinding(project: MatchProject, on: boolean): Promise<void> {
  await Promise.all([project.jobs.stop('find'), project.jobs.stop('match')]);
  await project.configure({ matching: false, options: { ...project.settings.options, mask: on ? undefined : false } });
  project.findsInMatched = true;
  startFinding(project);
}
