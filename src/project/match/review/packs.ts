import { range, shuffler } from 'd3-array';
import { safeNames } from '../../../formats/file-names.ts';
import { damagedPack, LARGEST_PACK_BYTES, readPack, writePack } from '../../../formats/team-files.ts';
import { writeZip, type ZipInput } from '../../../formats/zip-writer.ts';
import { pairKey } from '../../../matching/decisions.ts';
import { widened } from '../../../matching/locating.ts';
import { seededRandom } from '../../../math/random.ts';
import { gatherFiles, importFiles } from '../../import/importing.ts';
import type { Job } from '../../core/jobs.ts';
import { checkedName } from '../../core/names.ts';
import { sourceOf } from '../crops/details.ts';
import type { MatchProject } from '../match-project.ts';
import { chancesOf } from './reviewing.ts';

type Pair = { a: string; b: string };

const [MOST_PACKS, MOST_PAIRS] = [50, 150];
/** One pair in this many goes to a second volunteer too. */
const OVERLAP = 5;
const KNOWN_EACH = 3;
const CROP_SIDE = 1200;
/** Room for the zip's own records and the list of pairs. */
const OVERHEAD = 200_000;

/** Dealt in turn, so that every pack has sure pairs and doubtful ones. The known pairs hide among them. */
export function deal(open: Pair[], known: Pair[], packs: number, seed: number): Pair[][] {
  const hands = range(packs).map(() => [...known]);
  open.forEach((pair, i) => {
    hands[i % packs].push(pair);
    if (packs > 1 && Math.floor(i / packs) % OVERLAP === 0) hands[(i + 1) % packs].push(pair);
  });
  return hands.map((hand) => shuffler(seededRandom(seed))(hand));
}

/** Crops are drawn afresh, so nothing of the camera's records, such as a position, comes with them. */
async function packOf(project: MatchProject, name: string, pairs: Pair[], job: Job): Promise<Blob> {
  const crops = [...new Set(pairs.flatMap(({ a, b }) => [a, b]))];
  const images: Blob[] = [];
  for (
    let side = CROP_SIDE;
    images.length === 0 || new Blob(images).size > LARGEST_PACK_BYTES - OVERHEAD;
    side *= 0.75
  ) {
    await job.each([...crops.keys()], project.machine.threads, async (i) => {
      const crop = project.crop(crops[i]);
      images[i] = await project.machine.cutOut(
        await sourceOf(project, crop),
        crop.detailed ? crop.box : widened(crop.box, 0.02),
        side,
        0.85,
      );
    });
  }
  const numbered = pairs.map(({ a, b }): [number, number] => [crops.indexOf(a), crops.indexOf(b)]);
  return writePack({ name, preset: project.settings.options.preset, crops, pairs: numbered }, images);
}

/** A zip of work packs, from the best pairs that nobody has answered. */
export async function dealPacks(project: MatchProject, packs: number, pairsEach: number): Promise<Blob> {
  if (
    ![packs, pairsEach].every((count) => Number.isInteger(count) && count > 0) ||
    packs > MOST_PACKS ||
    pairsEach > MOST_PAIRS
  )
    throw new Error(`There can be 1 to ${MOST_PACKS} packs, of 1 to ${MOST_PAIRS} pairs each.`);
  const { settings, journal, team, crops } = project;
  const open: Pair[] = [];
  for (const { a, b } of (await chancesOf(project)).open())
    if (!team.votes.has(pairKey(a.id, b.id)) && open.push({ a: a.id, b: b.id }) === packs * pairsEach) break;
  if (open.length < packs) throw new Error('There are too few open pairs for that many packs. Match the photos first.');
  const own = [...journal.state.verdicts.values()].filter(({ a, b, by }) => !by && crops.has(a) && crops.has(b));
  const known = ['same', 'different'].flatMap((answer) =>
    own.filter(({ verdict }) => verdict === answer).slice(-KNOWN_EACH),
  );

  const files: ZipInput[] = [];
  const nameFor = safeNames();
  await project.jobs.runOnce('export', async (job) => {
    for (const [i, pairs] of deal(open, known, packs, settings.seed).entries()) {
      const name = `${settings.name}, pack ${i + 1}`;
      job.describe(`Pack ${i + 1} of ${packs}`);
      files.push({ name: nameFor(name, '.baleen-pack'), input: await packOf(project, name, pairs, job) });
    }
  });
  return writeZip(files);
}

/** Makes this empty project a volunteer's: the pack's crops are its photos, and its pairs the whole queue. */
export async function openPack(project: MatchProject, file: Blob, person: string): Promise<void> {
  const pack = await readPack(file);
  await project.configure({
    name: pack.name,
    pack,
    person: checkedName(person),
    options: { preset: pack.preset, method: 'default', mask: false },
  });
  gatherFiles(project, [{ path: 'pack.zip', file }]);
  await importFiles(project);
  await project.jobs.finished('import');
  if ((await packPairs(project)).length < pack.pairs.length) damagedPack('One of its images cannot be read.');
}

/** The pack's pairs by this project's crops, each with the key that the curator knows it by. */
export async function packPairs({ settings: { pack }, images }: MatchProject): Promise<(Pair & { key: string })[]> {
  const own = new Map(
    (await images.allFiles()).map(({ path, image }) => [parseInt(path), images.describe(image).key.toString(16)]),
  );
  return pack!.pairs.flatMap(([a, b]) =>
    own.has(a) && own.has(b) ? { a: own.get(a)!, b: own.get(b)!, key: pairKey(pack!.crops[a], pack!.crops[b]) } : [],
  );
}

/** A volunteer is asked even what their other answers imply, since each answer is checked against other people's. */
export async function packQueue(project: MatchProject): Promise<Pair[]> {
  return (await packPairs(project)).filter(({ a, b }) => a !== b && !project.journal.state.verdicts.has(pairKey(a, b)));
}
