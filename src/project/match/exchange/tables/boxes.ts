import { greatest, group } from 'd3-array';
import { uniqBy } from 'es-toolkit';
import type { CropBox } from '../../../../matching/decisions.ts';
import { boxesKey } from '../../../../matching/record/precedence.ts';
import { wholeBox, type Box } from '../../../../math/box.ts';
import { checkBox, recrop } from '../../crops/photos.ts';
import type { Match } from '../../parts.ts';
import type { Mention, Plan, TableRow } from './plan.ts';

type BoxParts = Match<'images' | 'journal' | 'crops'>;

/** Intersection over union. */
function likeness(a: Box, b: Box): number {
  const area = ({ x0, y0, x1, y1 }: Omit<Box, 'rotate'>) => Math.max(0, x1 - x0) * Math.max(0, y1 - y0);
  const [x0, y0] = [Math.max(a.x0, b.x0), Math.max(a.y0, b.y0)];
  const shared = area({ x0, y0, x1: Math.min(a.x1, b.x1), y1: Math.min(a.y1, b.y1) });
  return shared / (area(a) + area(b) - shared);
}

/** The crops that a row speaks of. Its box and a crop must each be the other's best fit among the `tables` boxes. */
export function cropsUnder(crops: CropBox[], box: Box | undefined, tables: Box[] = []): string[] {
  if (!box) return crops.map(({ id }) => id);
  const best = greatest(crops, (crop) => likeness(crop.box, box))!;
  const fit = likeness(best.box, box);
  return fit > 0 && tables.every((other) => likeness(best.box, other) <= fit) ? [best.id] : [];
}

/** Gives a photo the table's boxes, if it may, and returns the crops that it then has. */
function planPhoto(
  parts: BoxParts,
  plan: Plan,
  mentions: Omit<Mention, 'crops'>[],
  now: CropBox[],
  isPartial: boolean,
) {
  const [{ image, photo }] = mentions;
  const boxed = mentions.map(({ row }) => row).filter(({ box }) => box);
  const boxes = uniqBy(
    boxed.map(({ box }) => box!),
    (box) => boxesKey([box]),
  );
  const value = boxesKey(boxes);
  const isDrawn = boxed.some((row) => row.isDrawn);
  const wasDrawn = parts.journal.state.crops.has(photo);
  const isWhole = value === boxesKey([wholeBox(parts.images.describe(image))]);
  const isSame = value === boxesKey(now.map(({ box }) => box));
  // A box that a person drew is worth storing even if the finder proposes the same.
  if (boxes.length === 0 || (isSame && (wasDrawn || !isDrawn)) || (isWhole && !isDrawn)) return now;
  if (!plan.precedence.allows({ kind: 'crops', subject: photo, value }, isPartial || !isDrawn)) {
    plan.keep(boxed, 'box');
    return now;
  }
  const change = recrop(
    parts,
    image,
    boxes.map((box) => ({ box })),
    true,
  );
  plan.draft.add(change);
  for (const row of boxed) plan.used.add(row);
  if (wasDrawn) for (const row of boxed) plan.replacing.add(row);
  return change.kind === 'crops' ? change.crops : now;
}

/**
 * Plans the boxes, and finds the crop that each row speaks of. `partial` photos have a box in a row that was left out,
 * so the table's other boxes must not replace their crops.
 */
export function planBoxes(parts: BoxParts, plan: Plan, rows: TableRow[], partial: Set<number>): Mention[] {
  const all = rows.flatMap((row) => row.photos.map((photo) => ({ row, ...photo })));
  for (const { row, image } of all)
    plan.attempt([row], () => row.box && checkBox(row.box, parts.images.describe(image)));
  if (plan.failed.size > 0) return [];

  const byImage = parts.crops.byImage();
  return [...group(all, ({ image }) => image)].flatMap(([image, mentions]) => {
    const crops = planPhoto(parts, plan, mentions, byImage.get(image)!, partial.has(image));
    const boxes = mentions.flatMap(({ row }) => row.box ?? []);
    return mentions.map((mention) => ({ ...mention, crops: cropsUnder(crops, mention.row.box, boxes) }));
  });
}
