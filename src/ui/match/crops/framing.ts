import { compose, invert, type Affine } from '../../../math/affine.ts';
import { boxToPhoto, sizeOf, type Box, type Size } from '../../../math/box.ts';

/** The largest size of the box's shape that fits. */
export function fitted(box: Box, room: Size): Size {
  const { width, height } = sizeOf(box);
  const scale = Math.min(room.width / width, room.height / height);
  return { width: scale * width, height: scale * height };
}

/** From a photo to a pane that shows the box upright, whole and in the middle. */
export function photoToPane(box: Box, pane: Size, margin = 0): Affine {
  const size = fitted(box, { width: pane.width - 2 * margin, height: pane.height - 2 * margin });
  return compose(
    [1, 0, 0, 1, (pane.width - size.width) / 2, (pane.height - size.height) / 2],
    invert(boxToPhoto(box, size)),
  );
}

export const cssMatrix = (transform: Affine): string => `matrix(${transform.join()})`;
