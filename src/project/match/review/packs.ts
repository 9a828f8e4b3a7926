import { range, shuffler } from 'd3-array';
import { safeNames } from '../../../formats/file-names.ts';
import { damagedPack, LARGEST_PACK_BYTES, readPack, writePack } from '../../../formats/team-files.ts';
import { writeZip, type ZipInput } from '../../../formats/zip-writer.ts';
import { pairKey } from '../../../matching/decisions.ts';
import { widened } from '../../../matching/locating.ts';
import { seededRandom } from '../../../math/random.ts';
import type { Job } from '../../core/jobs.ts';
import { checkedName } from '../../core/names.ts';
import { gatherFiles, importFiles } from '../../import/importing.ts';
import type { ImportParts } from '../../import/parts.ts';
import { photoName } from '../crops/crop.ts';
import { seenBoxes } from '../crops/seen-boxes.ts';
import type { Match } from '../parts.ts';
import { matchProbabilities, type ProbabilityParts } from './open-pairs.ts';

type Pair = { a: string; b: string };
type WritingParts = Match<'crops' | 'pixels' | 'machine' | 'settings'>;

const MOST_PACKS = 50;
const MOST_PAIRS = 150;
/** One pair in this many goes to a second volunteer too. */
const OVERLAP = 5;
/** Every pack has this many pairs of each answer that the curator has judged, to check the volunteer by. */
const KNOWN_EACH = 3;
const CROP_SIDE = 1200;
/** Room for the zip's own records and the list of pairs. */
const OVERHEAD = 200_000;

/** Dealt in turn, so that every pack has sure pairs and doubtful ones. The known pairs are shuffled in. */
export function deal(open: Pair[], known: Pair[], packs: number, seed: number): Pair[][] {
  const hands = range(packs).map(() => [...known]);
  open.forEach((pair, i) => {
    hands[i % packs].push(pair);
    if (packs > 1 && Math.floor(i / packs) % OVERLAP === 0) hands[(i + 1) % packs].push(pair);
  });
  return hands.map((hand) => shuffler(seededRandom(seed))(hand));
}

/** Crops are drawn afresh, so nothing of the camera's records, such as a position, comes with them. */
async function packOf(
  { crops, pixels, machine, settings }: WritingParts,
  name: string,
  pairs: Pair[],
  job: Job,
): Promise<Blob> {
  const ids = [...new Set(pairs.flatMap(({ a, b }) => [a, b]))];
  async function drawAll(side: number): Promise<Blob[]> {
    const drawn: Blob[] = [];
    await job.each([...ids.keys()], machine.threads, async (i) => {
      const crop = crops.get(ids[i]);
      const box = crop.detailed ? crop.box : widened(crop.box, 0.02);
      drawn[i] = await machine.cutOut(await pixels.sourceOf(crop), box, side, 0.85);
    });
    return drawn;
  }

  let side = CROP_SIDE;
  let images = await drawAll(side);
  while (new Blob(images).size > LARGEST_PACK_BYTES - OVERHEAD) {
    side *= 0.75;
    images = await drawAll(side);
  }
  const numbered = pairs.map(({ a, b }): [number, number] => [ids.indexOf(a), ids.indexOf(b)]);
  return writePack({ name, preset: settings.current.options.preset, crops: ids, pairs: numbered }, images);
}

async function bestUnanswered(parts: ProbabilityParts & Match<'team'>, most: number): Promise<Pair[]> {
  const { openPairs } = await matchProbabilities(parts);
  const pairs: Pair[] = [];
  for (const { a, b } of openPairs()) {
    if (!parts.team.votes.has(pairKey(a.id, b.id))) pairs.push({ a: a.id, b: b.id });
    if (pairs.length === most) break;
  }
  return pairs;
}

function knownPairs({ journal, crops }: Match<'journal' | 'crops'>): Pair[] {
  const own = [...journal.state.verdicts.values()].filter(({ a, b, by }) => !by && crops.canCompare(a, b));
  return ['same', 'different'].flatMap((answer) => own.filter(({ verdict }) => verdict === answer).slice(-KNOWN_EACH));
}

const isCountUpTo = (count: number, most: number) => Number.isInteger(count) && count > 0 && count <= most;

/** A zip of work packs, from the best pairs that nobody has answered. */
export async function dealPacks(
  parts: ProbabilityParts & WritingParts & Match<'team' | 'jobs'>,
  packs: number,
  pairsEach: number,
): Promise<Blob> {
  if (!isCountUpTo(packs, MOST_PACKS) || !isCountUpTo(pairsEach, MOST_PAIRS))
    throw new Error(`There can be 1 to ${MOST_PACKS} packs, of 1 to ${MOST_PAIRS} pairs each.`);
  const settings = parts.settings.current;
  const open = await bestUnanswered(parts, packs * pairsEach);
  if (open.length < packs) throw new Error('There are too few open pairs for that many packs. Match the photos first.');
  const hands = deal(open, knownPairs(parts), packs, settings.seed);
  // The answers come back by the crops' ids, which must then mean the same animals.
  await parts.journal.decide(() => {
    const changes = seenBoxes(
      parts,
      open.flatMap(({ a, b }) => [a, b]),
    );
    return changes.length > 0 ? { verb: 'deal', changes } : undefined;
  });

  return parts.jobs.run('export', async (job) => {
    const files: ZipInput[] = [];
    const nameFor = safeNames();
    for (const [i, pairs] of hands.entries()) {
      const name = `${settings.name}, pack ${i + 1}`;
      job.describe(`Pack ${i + 1} of ${packs}`);
      files.push({ name: nameFor(name, '.baleen-pack'), input: await packOf(parts, name, pairs, job) });
    }
    return writeZip(files);
  });
}

/** Makes this empty project a volunteer's: the pack's crops are its photos, and its pairs the whole queue. */
export async function openPack(
  parts: Omit<ImportParts, 'settings'> & Match<'settings'>,
  file: Blob,
  person: string,
): Promise<void> {
  const pack = await readPack(file);
  await parts.settings.change({
    name: pack.name,
    pack,
    person: checkedName(person),
    options: { preset: pack.preset, method: 'default', mask: false },
  });
  gatherFiles(parts, [{ path: 'pack.zip', file }]);
  await importFiles(parts);
  await parts.jobs.finished('import');
  if ((await packPairs(parts)).length < pack.pairs.length) damagedPack('One of its images cannot be read.');
}

/** The pack's pairs by this project's crops, each with the key that the curator knows it by. */
export async function packPairs({
  settings,
  images,
}: Match<'settings' | 'images'>): Promise<(Pair & { key: string })[]> {
  const pack = settings.current.pack!;
  // A pack's files are named by the number of their crop.
  const files = await images.allFiles();
  const own = new Map(files.map(({ path, image }) => [parseInt(path), photoName(images, image)]));
  return pack.pairs
    .filter(([a, b]) => own.has(a) && own.has(b))
    .map(([a, b]) => ({ a: own.get(a)!, b: own.get(b)!, key: pairKey(pack.crops[a], pack.crops[b]) }));
}

/** A volunteer is asked even what their other answers imply, since each answer is checked against other people's. */
export async function packQueue(parts: Match<'settings' | 'images' | 'journal'>): Promise<Pair[]> {
  return (await packPairs(parts)).filter(({ a, b }) => a !== b && !parts.journal.state.verdicts.has(pairKey(a, b)));
}
