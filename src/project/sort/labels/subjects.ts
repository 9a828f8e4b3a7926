import type { Answers } from '../../../formats/team-files.ts';
import type { ImageStore } from '../../../storage/image-store.ts';
import { openHasher } from '../../import/hashing.ts';
import { IFCB_OBJECT } from '../../import/instruments.ts';

// How a verdict file names an image: by the hash of its bytes, in hexadecimal, which is the same with or without a table.

type Answer = Answers['answers'][number];

const subjectOf = (hash: bigint) => hash.toString(16);

export const keysAmong = (subjects: Iterable<string>): bigint[] =>
  [...subjects].filter((subject) => /^[0-9a-f]{1,16}$/.test(subject)).map((subject) => BigInt(`0x${subject}`));

async function idsByImage(images: ImageStore): Promise<Map<number, string>> {
  const ids = new Map<number, string>();
  for await (const files of images.files()) {
    for (const { image, id } of files) if (id && !ids.has(image)) ids.set(image, id);
  }
  return ids;
}

/** The answers of a verdict file, for the images that have a label. */
export async function answersAbout(images: ImageStore, labelOf: (image: number) => string | undefined) {
  const { idHashOf, twinHashOf } = await openHasher();
  const ids = await idsByImage(images);
  const answers = new Map<string, string>();
  // Twins have the same bytes and different ids. Where their labels differ, the bytes alone cannot name them.
  const labelsByHash = new Map<bigint, string | undefined>();
  for (let image = 0; image < images.count; image++) {
    const hash = images.hashOf(image);
    const differs = labelsByHash.has(hash) && labelsByHash.get(hash) !== labelOf(image);
    labelsByHash.set(hash, differs ? undefined : labelOf(image));
  }
  for (const image of images.inKeyOrder()) {
    const label = labelOf(image);
    if (!label) continue;
    const hash = images.hashOf(image);
    const id = ids.get(image);
    if (labelsByHash.get(hash) === label) answers.set(subjectOf(hash), label);
    else if (id) answers.set(subjectOf(twinHashOf(id, hash)), label);
    // A colleague may have the bin's images as another program saved them.
    if (id && IFCB_OBJECT.test(id)) answers.set(subjectOf(idHashOf(id)), label);
  }
  return [...answers];
}

/** Renames each answer's subject to the keys of its images here. Older files name an image by its id if it had one. */
export async function withOwnKeys(images: ImageStore, answers: Answer[]): Promise<Answer[]> {
  const { idHashOf, twinHashOf } = await openHasher();
  const byId = new Map<bigint, bigint[]>();
  for (const [image, id] of await idsByImage(images)) {
    const { key } = images.describe(image);
    // An id that two objects share says nothing about which was meant.
    byId.set(idHashOf(id), byId.has(idHashOf(id)) ? [] : [key]);
    byId.set(twinHashOf(id, images.hashOf(image)), [key]);
  }
  const renamed = new Map<string, string>();
  for (const [subject, label] of answers) {
    const hash = BigInt(`0x${subject}`);
    const keys = byId.get(hash) ?? images.keysOfBytes(hash);
    // The image may yet be dropped.
    if (keys.length === 0 && !byId.has(hash)) renamed.set(subject, label);
    for (const key of keys) renamed.set(subjectOf(key), label);
  }
  return [...renamed];
}
