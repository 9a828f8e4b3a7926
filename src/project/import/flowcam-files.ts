import { nameOf } from './instruments.ts';
import { IMAGE, type Incoming } from './queue.ts';

const TELLTALE = /\.lst$|_bin\.|cal_image_/i;
const CALIBRATION = /^cal_image_\d+\.\w+$/;
const RAW_FRAME = /^rawfile_\d+\.\w+$/;
/** Such as `run_000001.tif`. The first group is the run. */
const NUMBERED = /^(.*)_\d{6}\.tiff?$/;
const MASK_SUFFIX = /_bin(?=\.\w+$)/;

export const isParticleList = ({ path }: Incoming): boolean => /\.lst$/i.test(path);

/**
 * Why some images of one folder are no organisms, if a FlowCam wrote it. `used` has the collages that were cut up.
 * Without a list, it takes a calibration frame or a collage's mask to tell such a folder from ordinary numbered images.
 */
export function flowCamReasons(files: Incoming[], used: Set<Incoming>): [Incoming, string][] {
  if (!files.some(({ path }) => TELLTALE.test(path))) return [];
  const images = files.filter(({ path }) => IMAGE.test(path));
  const byName = new Map(images.map((file) => [nameOf(file), file]));
  const listed = new Set(files.filter(isParticleList).map((file) => nameOf(file).slice(0, -'.lst'.length)));
  const isCalibrated = [...byName.keys()].some((name) => CALIBRATION.test(name));
  const hasCollages = images.some((file) => used.has(file));

  function isCollage(name: string): boolean {
    const file = byName.get(name);
    if (file && used.has(file)) return true;
    const run = name.match(NUMBERED)?.[1];
    if (run === undefined) return false;
    const hasMask = !!file && byName.has(name.replace(/(?=\.\w+$)/, '_bin'));
    return listed.has(run) || hasMask || (isCalibrated && !hasCollages);
  }

  function reasonFor(name: string): string | undefined {
    if (CALIBRATION.test(name)) return 'A FlowCam calibration frame, which shows no organism';
    if (RAW_FRAME.test(name) && (hasCollages || isCalibrated)) return 'A whole FlowCam frame, not a single organism';
    if (MASK_SUFFIX.test(name) && isCollage(name.replace(MASK_SUFFIX, ''))) {
      return 'The mask of a FlowCam collage, which is no organism';
    }
    if (isCollage(name)) return 'A FlowCam collage. To be cut up, it needs a .lst file that names it in the same drop';
  }

  return images.flatMap((file) => {
    const reason = reasonFor(nameOf(file));
    return reason ? [[file, reason]] : [];
  });
}
