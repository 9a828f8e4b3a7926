import * as v from 'valibot';
import { writeZip, type ZipInput } from './zip-writer.ts';
import { zipEntries } from './zip.ts';

const LARGEST_VERDICTS_BYTES = 200e6;
export const LARGEST_PACK_BYTES = 25e6;
/** Hidden, so that importing the pack's photos passes it by. */
const MANIFEST = '.pack.json';

const text = (longest: number) => v.pipe(v.string(), v.maxLength(longest));

const AnswersFile = v.object({
  format: v.literal('baleen-verdicts-1'),
  kind: v.picklist(['sort', 'match']),
  device: text(64),
  person: text(200),
  at: v.number(),
  /** A pair of crops and a verdict, or an image's key and a label. */
  answers: v.array(v.tuple([text(100), text(2000)])),
});

/** All that one person has decided in one project, as of a moment. */
export type Answers = Omit<v.InferOutput<typeof AnswersFile>, 'format'>;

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

const Manifest = v.object({
  format: v.literal('baleen-pack-1'),
  name: text(300),
  preset: v.picklist(['flukes', 'general']),
  /** The curator's id of the crop in `<index>.jpg`. */
  crops: v.array(text(64)),
  pairs: v.array(v.tuple([v.number(), v.number()])),
});

export type Pack = Omit<v.InferOutput<typeof Manifest>, 'format'>;

export function writePack(pack: Pack, images: Blob[]): Promise<Blob> {
  const manifest: ZipInput = { name: MANIFEST, input: JSON.stringify({ format: 'baleen-pack-1', ...pack }) };
  return writeZip([manifest, ...images.map((input, index) => ({ name: `${index}.jpg`, input }))]);
}

export async function readPack(file: Blob): Promise<Pack> {
  try {
    const manifest = (await zipEntries(file)).find(({ path, size }) => path === MANIFEST && size < LARGEST_PACK_BYTES);
    return v.parse(Manifest, JSON.parse(new TextDecoder().decode(await manifest!.read())));
  } catch (cause) {
    throw new Error('That is not a work pack made by Baleen, or it is damaged or cut short.', { cause });
  }
}
