import { readHeader } from '../../../images/header.ts';
import { scoresOf } from '../../../matching/animal-finder.ts';
import { PATCHES, type Finding } from '../../../matching/locating.ts';
import { findsAnimals } from '../../../matching/methods.ts';
import { findWithTeacher } from '../../../matching/proposing.ts';
import type { Looker } from '../../../matching/two-animals.ts';
import { wholeBox } from '../../../math/box.ts';
import type { Picture } from '../../../storage/image-store.ts';
import { messageOf } from '../../core/jobs.ts';
import { readFiles } from '../../import/reading.ts';
import { showable } from '../../import/triage.ts';
import { mapsOfPicture } from '../crops/finder-training.ts';
import { FILES } from '../crops/finding.ts';
import type { Match } from '../parts.ts';

// A photo that is asked about without joining the project. Nothing here writes to storage.

export type OutsideParts = Match<'machine' | 'settings' | 'finder' | 'desk'>;

interface OutsidePhoto extends Picture {
  /** The name that it has, or would have, as a photo of the project. */
  photo: string;
  /** For a large photo. The finder decodes it once for each look. */
  preview?: Blob;
}

/** The file as a browser can show it. */
export async function readPhoto(parts: OutsideParts, file: File): Promise<OutsidePhoto> {
  const read = async () => new Uint8Array(await file.arrayBuffer());
  try {
    const [reading] = await readFiles([{ source: '', path: file.name, size: file.size, read }]);
    if ('reason' in reading) throw new Error(reading.reason);
    const bytes = await showable(parts, reading.bytes, reading.header);
    const inspection = await parts.machine.inspect(bytes, readHeader(bytes), true);
    if ('reason' in inspection) throw new Error(inspection.reason);
    const { width, height } = inspection;
    const preview = inspection.preview && new Blob([inspection.preview]);
    return { blob: new Blob([bytes]), preview, width, height, photo: reading.hash.toString(16) };
  } catch (error) {
    throw new Error(`“${file.name}” cannot be read as a photo. ${messageOf(error)}.`, { cause: error });
  }
}

/** Nothing if the project's own photos are matched whole. */
export async function openFinder({ machine, settings, finder, desk }: OutsideParts) {
  const trained = findsAnimals(settings.current.options) ? await finder.trained() : undefined;
  if (!trained || !(desk.teacher || (await machine.canLoad(FILES.teacher)))) return;
  desk.teacher ??= await machine.openNetwork(FILES.teacher, 'finder12', true);
  return { network: desk.teacher, trained };
}

/** One animal, or two from left to right. */
export async function findAnimals(
  parts: OutsideParts,
  picture: Picture,
): Promise<(Pick<Finding, 'box'> & Partial<Finding>)[]> {
  const finder = await openFinder(parts);
  if (!finder) return [{ box: wholeBox(picture) }];
  const teacher: Looker = async (window) => {
    const [tokens] = await mapsOfPicture(parts, finder.network, picture, window, ['patches']);
    return { window, tokens, scores: { ...PATCHES, values: scoresOf(finder.trained.teacher, tokens) } };
  };
  try {
    const finding = await findWithTeacher(picture, finder.trained, teacher);
    return finding.animals ?? [finding];
  } catch (error) {
    // After a lost GPU, only a new worker recovers.
    parts.desk.dropTeacher();
    throw error;
  }
}
