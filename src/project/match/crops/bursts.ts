import { greatest, groups, pairs } from 'd3-array';
import { pairKey, type Facts } from '../../../matching/decisions.ts';
import { Identities } from '../../../matching/identities.ts';
import type { Match } from '../parts.ts';
import type { Crop } from './crop.ts';

type BurstParts = Match<'crops' | 'rankings' | 'settings' | 'origins' | 'journal' | 'identities' | 'sharpness'>;

/** Frames that seem to be of one moment. It is a proposal, and says nothing about who is in them. */
export interface Burst {
  images: number[];
  /** Nothing until every frame's sharpness has been measured. */
  best?: number;
  /** The frames that could be set aside without losing a sighting of an individual. */
  spare: number[];
}

/** Cameras record whole seconds, so frames of one burst can seem this far apart. */
const LONGEST_GAP_MS = 2000;
/** An ungraded frame ranks as a fair one. */
const USUAL_QUALITY = 3;

/** NaN unless the camera recorded the second. Exact midnight is what programs write when they know only the day. */
function momentOf({ date, time, second }: Facts = {}): number {
  if (time === '00:00' && second === 0) return NaN;
  return Date.parse(`${date}T${time}Z`) + 1000 * (second ?? NaN);
}

/** Successive frames of one folder, photographer and view, taken in quick succession by the camera's own clock. */
async function nearInTime({ origins }: Match<'origins'>, crops: Crop[]): Promise<[Crop, Crop][]> {
  const all = await origins.all();
  const frames = crops.map((crop) => ({ crop, moment: momentOf(all[crop.image].facts) }));
  const timed = frames.filter(({ moment }) => !Number.isNaN(moment)).sort((a, b) => a.moment - b.moment);
  const series = groups(timed, ({ crop }) => {
    const { path, facts } = all[crop.image];
    return JSON.stringify([path.slice(0, path.lastIndexOf('/') + 1), facts?.credit, crop.view]);
  });
  return series
    .flatMap(([, own]) => pairs(own))
    .filter(([a, b]) => b.moment - a.moment <= LONGEST_GAP_MS)
    .map(([a, b]): [Crop, Crop] => [a.crop, b.crop]);
}

function burstOf({ sharpness, journal, identities }: BurstParts, frames: Crop[]): Burst {
  const images = frames.map(({ image }) => image);
  if (frames.some((crop) => sharpness.of(crop) === undefined)) return { images, spare: [] };
  // Sharpness is under 1, so it only ranks frames of the same grade.
  const merit = (crop: Crop) => (journal.state.grades.get(crop.id)?.quality ?? USUAL_QUALITY) + sharpness.of(crop)!;
  const best = greatest(frames, merit)!;
  const { graph } = identities;
  const isSpare = ({ id }: Crop) => !graph.individualOf(id) || graph.known(id, best.id) === 'same';
  const spare = frames.filter((crop) => crop !== best && isSpare(crop));
  return { images, best: best.image, spare: spare.map(({ image }) => image) };
}

/** Bursts by the camera's clock, joined with those that matching has recognised. A photo of two animals is in none. */
export async function listBursts(parts: BurstParts): Promise<Burst[]> {
  const { crops, rankings, settings, journal } = parts;
  const alike = await rankings.burstGroups(settings.current.options);
  const alone = [...crops.byImage().values()].filter(({ length }) => length === 1).flat();
  const frames = alone.filter(({ aside }) => !aside);
  const links = [...alike.flatMap((group) => pairs(group)), ...(await nearInTime(parts, frames))];

  const { verdicts } = journal.state;
  const parted = [...verdicts.values()].filter(({ verdict }) => verdict === 'different');
  const joined = new Identities(
    frames.map(({ id }) => id),
    parted,
  );
  for (const [a, b] of links) {
    if (verdicts.get(pairKey(a.id, b.id))?.verdict !== 'unsure') joined.add(a.id, b.id, 'same');
  }
  return groups(frames, ({ id }) => joined.of(id))
    .filter(([, { length }]) => length > 1)
    .map(([, own]) => burstOf(parts, own));
}
