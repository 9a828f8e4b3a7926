import { sum } from 'd3-array';
import * as v from 'valibot';
import { count, finite } from './value-schemas.ts';
import { writeZip, type ZipInput } from './zip-writer.ts';
import { zipEntries } from './zip.ts';

const LARGEST_VERDICTS_BYTES = 200e6;
export const LARGEST_PACK_BYTES = 25e6;
/** More than the largest pack that can be dealt, with its shared and known pairs. */
const MOST_PACK_PAIRS = 200;
/** Hidden, so that importing the pack's photos passes it by. */
const MANIFEST = '.pack.json';

const text = (longest: number) => v.pipe(v.string(), v.maxLength(longest));

export const answersSchema = v.object({
  kind: v.picklist(['sort', 'match']),
  device: text(64),
  person: text(200),
  at: finite,
  /** A pair of crops and a verdict, or an image's key and a label. */
  answers: v.array(v.strictTuple([text(100), text(2000)])),
});

const CROP = '[0-9a-f]{1,16}(~[\\w-]+)?';
const cropId = v.pipe(text(64), v.regex(new RegExp(`^${CROP}$`)));

/** No name in a label is longer than a project allows. */
const hasUsableNames = (label: string) => label.split('/').every(({ length }) => length <= 200);

const ANSWERS = {
  sort: v.tuple([
    v.pipe(v.string(), v.regex(/^[0-9a-f]{1,16}$/)),
    v.pipe(v.string(), v.regex(/\S/), v.check(hasUsableNames)),
  ]),
  match: v.tuple([
    v.pipe(v.string(), v.regex(new RegExp(`^${CROP} ${CROP}$`))),
    v.picklist(['same', 'different', 'unsure']),
  ]),
};

const isDistinct = (values: string[]) => new Set(values).size === values.length;

const AnswersFile = v.pipe(
  v.object({ format: v.literal('baleen-verdicts-1'), ...answersSchema.entries }),
  v.check(({ device, person }) => device !== '' && person.trim() !== ''),
  v.check(({ kind, answers }) => answers.every((answer) => v.is(ANSWERS[kind], answer))),
  v.check(({ answers }) => isDistinct(answers.map(([subject]) => subject))),
);

/** All that one person has decided in one project, as of a moment. */
export type Answers = v.InferOutput<typeof answersSchema>;

export const writeAnswers = (answers: Answers): Blob =>
  new Blob([JSON.stringify({ format: 'baleen-verdicts-1', ...answers })], { type: 'application/json' });

export async function readAnswers(file: Blob): Promise<Answers> {
  try {
    if (file.size > LARGEST_VERDICTS_BYTES) throw new Error('Too large');
    return v.parse(AnswersFile, JSON.parse(await file.text()));
  } catch (cause) {
    throw new Error('That is not a verdict file saved by Baleen, or it is damaged or cut short.', { cause });
  }
}

export const packSchema = v.pipe(
  v.object({
    name: text(300),
    preset: v.picklist(['flukes', 'general']),
    /** The curator's id of the crop in `<index>.jpg`. */
    crops: v.pipe(v.array(cropId), v.maxLength(2 * MOST_PACK_PAIRS), v.check(isDistinct)),
    pairs: v.pipe(v.array(v.strictTuple([count, count])), v.nonEmpty(), v.maxLength(MOST_PACK_PAIRS)),
  }),
  v.check(({ crops, pairs }) => pairs.every(([a, b]) => a !== b && Math.max(a, b) < crops.length)),
);

export type Pack = v.InferOutput<typeof packSchema>;

export function writePack(pack: Pack, images: Blob[]): Promise<Blob> {
  const manifest: ZipInput = { name: MANIFEST, input: JSON.stringify({ format: 'baleen-pack-1', ...pack }) };
  return writeZip([manifest, ...images.map((input, index) => ({ name: `${index}.jpg`, input }))]);
}

export function damagedPack(cause: unknown): never {
  throw new Error('That is not a work pack made by Baleen, or it is damaged or cut short.', { cause });
}

export async function readPack(file: Blob): Promise<Pack> {
  try {
    const entries = await zipEntries(file);
    if (sum(entries, ({ size }) => size) > LARGEST_PACK_BYTES) throw new Error('Too large');
    const manifest = entries.find(({ path }) => path === MANIFEST);
    const content: unknown = JSON.parse(new TextDecoder().decode(await manifest!.read()));
    v.assert(v.object({ format: v.literal('baleen-pack-1') }), content);
    const pack = v.parse(packSchema, content);
    const paths = new Set(entries.map(({ path }) => path));
    if (paths.size !== pack.crops.length + 1 || pack.crops.some((_, index) => !paths.has(`${index}.jpg`)))
      throw new Error('Its images are not those that it lists');
    return pack;
  } catch (cause) {
    damagedPack(cause);
  }
}
