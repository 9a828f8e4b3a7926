import { sum } from 'd3-array';

/**
 * At most `most` images to train on, label by label. Only the largest labels are cut short, and those with under
 * `fewest` images are left out. `images` must come in random order, and `labels` is by image.
 */
export function cappedSample(images: Uint32Array, labels: Int32Array, most: number, fewest = 1): Uint32Array {
  const members: number[][] = [];
  for (const image of images) (members[labels[image]] ??= []).push(image);
  const learnable = members.filter(({ length }) => length >= fewest);
  const totalWith = (each: number) => sum(learnable, ({ length }) => Math.min(length, each));
  let each = most;
  while (each > fewest && totalWith(each) > most) each = Math.floor(0.9 * each);
  return Uint32Array.from(learnable.flatMap((own) => own.slice(0, each)));
}
