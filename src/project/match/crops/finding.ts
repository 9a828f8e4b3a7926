import { uniqBy } from 'es-toolkit';
import { scoresOf, type Finder, type Probe } from '../../../matching/animal-finder.ts';
import { PATCHES, type Finding } from '../../../matching/locating.ts';
import { findsAnimals } from '../../../matching/methods.ts';
import { maskWith, proposeFor, withFacing } from '../../../matching/proposing.ts';
import type { Looker } from '../../../matching/two-animals.ts';
import type { Box } from '../../../math/box.ts';
import type { Job } from '../../core/jobs.ts';
import type { Model } from '../../core/machine.ts';
import type { Match } from '../parts.ts';
import { burstPass } from '../search/passes.ts';
import { boxSignature, type Crop } from './crop.ts';
import { keepDetails, type DetailParts } from './details.ts';
import { drawnPhotos, mapsOf, trainFinder, TRAINING_SAMPLE, type Networks } from './finder-training.ts';

type TaskParts = Match<'crops' | 'settings' | 'finder' | 'searches' | 'journal'>;
export type FindingParts = TaskParts & DetailParts;

export const FILES = { teacher: 'dinov2-int8.onnx', student: 'dinov2-early-int8.onnx' } as const;

/** The teacher checks the student's work when at most this many photos wait. With more, it checks after matching. */
const MOST_CHECKED = 1000;

/** A photo that needs a box, keyed by its name, or a box that needs a mask, keyed by its signature. */
interface Task {
  key: string;
  image: number;
  box?: Box;
}

function unmasked({ crops, settings }: Match<'crops' | 'settings'>): Crop[] {
  return findsAnimals(settings.current.options) ? crops.active().filter(({ mask }) => !mask) : [];
}

/** A box or a mask changes a crop's signature, which discards its pairs. So a matched crop gets one only on request. */
function isHeldBack({ finder, searches, settings }: Match<'finder' | 'searches' | 'settings'>, crop: Crop): boolean {
  return !finder.isRequested && searches.has(burstPass(settings.current.options.preset), crop.signature);
}

export function countHeldBack(parts: Match<'crops' | 'settings' | 'finder' | 'searches'>): number {
  return unmasked(parts).filter((crop) => isHeldBack(parts, crop)).length;
}

function openTasks(parts: TaskParts): Task[] {
  const hasBoxes = (photo: string) => parts.journal.state.crops.has(photo) || parts.finder.findings.has(photo);
  const tasks = unmasked(parts)
    .filter((crop) => !isHeldBack(parts, crop))
    .map(({ image, photo, box }) =>
      hasBoxes(photo) ? { key: boxSignature(photo, box), image, box } : { key: photo, image },
    );
  return uniqBy(tasks, ({ key }) => key);
}

export function lookerAt(parts: Match<'images' | 'machine'>, image: number, model: Model, probe: Probe): Looker {
  return async (window) => {
    const [tokens] = await mapsOf(parts, model, image, window, ['patches']);
    return { window, tokens, scores: { ...PATCHES, values: scoresOf(probe, tokens) } };
  };
}

function findIn(
  parts: Match<'images' | 'machine'>,
  networks: Networks,
  finder: Finder,
  { image, box }: Task,
  checked: boolean,
): Promise<Finding> {
  const student = lookerAt(parts, image, networks.student, finder.student);
  return withFacing(finder, lookerAt(parts, image, networks.teacher, finder.teacher), async (teacher) => {
    if (!box) return proposeFor(parts.images.describe(image), finder, { teacher, student }, checked);
    if (checked || !finder.fillsFrame) return maskWith(teacher, box);
    return { ...(await maskWith(student, box)), by: 'student' };
  });
}

/** Trains again if there are new corrections or a fuller sample, but only for new boxes: masks alone are not worth it. */
async function currentFinder(
  parts: TaskParts & Match<'images' | 'machine'>,
  networks: Networks,
  job: Job,
): Promise<Finder> {
  const { images, finder } = parts;
  const corrections = drawnPhotos(parts).size;
  const stored = await finder.trained();
  if (stored) {
    const isStale =
      stored.corrections !== corrections || !stored.layout || stored.photos < Math.min(TRAINING_SAMPLE, images.count);
    const needsBoxes = openTasks(parts).some(({ box }) => !box);
    if (!isStale || !needsBoxes) return stored;
  }
  const trained = await trainFinder(parts, networks, job, stored);
  await finder.saveTrained({ ...trained, corrections, photos: images.count });
  return trained;
}

async function findAll(parts: FindingParts, job: Job): Promise<void> {
  const { machine, finder } = parts;
  if (openTasks(parts).length === 0) return;
  const loadable = await Promise.all(Object.values(FILES).map(machine.canLoad));
  finder.setMissing(loadable.includes(false));
  if (finder.isMissing) return;

  const networks = { student: await machine.openNetwork(FILES.student, 'finder2') } as Networks;
  try {
    await job.checkpoint();
    networks.teacher = await machine.openNetwork(FILES.teacher, 'finder12');
    const trained = await currentFinder(parts, networks, job);

    job.describe('');
    const findEach = (tasks: Task[]) =>
      job.each(tasks, 2 * machine.threads, async (task) => {
        const finding = await findIn(parts, networks, trained, task, tasks.length <= MOST_CHECKED);
        await finder.addFinding(task.key, finding);
      });
    await findEach(openTasks(parts));
    // A box that a decision keeps in place needs a mask of its own, which shows only once its photo has been looked at.
    await findEach(openTasks(parts).filter(({ box }) => box));
  } finally {
    for (const network of Object.values(networks)) network.stop();
  }
  keepDetails(parts);
}

/** Finds what boxes and masks are missing. Without the network, the whole photos are matched. */
export function startFinding(parts: FindingParts): void {
  if (openTasks(parts).length > 0) parts.jobs.start('find', (job) => findAll(parts, job));
}

/** Trains anew, with the person's boxes, and proposes again for every photo that has none. */
export async function findAgain(parts: FindingParts): Promise<void> {
  const { jobs, finder, settings } = parts;
  await jobs.stop('find', 'match', 'improve');
  await finder.forget();
  finder.request();
  await settings.change({ matching: false, isImproving: false, findings: (settings.current.findings ?? 0) + 1 });
  startFinding(parts);
}

/** With the finder off, photos are matched whole or by their drawn boxes, and the water is not masked. */
export async function setFinding(parts: FindingParts, on: boolean): Promise<void> {
  const { jobs, finder, settings } = parts;
  await jobs.stop('find', 'match', 'improve');
  await settings.change({
    matching: false,
    isImproving: false,
    options: { ...settings.current.options, mask: on ? undefined : false },
  });
  finder.request();
  startFinding(parts);
}
