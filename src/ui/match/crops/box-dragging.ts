import { applyAffine, invert, type Point } from '../../../math/affine.ts';
import { boxToPhoto, sizeOf, type Box } from '../../../math/box.ts';

export const UNIT = { width: 1, height: 1 };
const UNIT_CORNERS: Point[] = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

export function moved(box: Box, [dx, dy]: Point): Box {
  const x = Math.round(dx);
  const y = Math.round(dy);
  return { ...box, x0: box.x0 + x, x1: box.x1 + x, y0: box.y0 + y, y1: box.y1 + y };
}

/** The box, turned as given, that has these two points of the photo as opposite corners. */
export function spanning(fixed: Point, dragged: Point, rotate: number): Box {
  const level = invert(boxToPhoto({ x0: -1, y0: -1, x1: 1, y1: 1, rotate }, { width: 2, height: 2 }));
  const from = applyAffine(level, fixed);
  const to = applyAffine(level, dragged);
  const halfWidth = Math.abs(to[0] - from[0]) / 2;
  const halfHeight = Math.abs(to[1] - from[1]) / 2;
  const centreX = (fixed[0] + dragged[0]) / 2;
  const centreY = (fixed[1] + dragged[1]) / 2;
  return {
    x0: Math.round(centreX - halfWidth),
    y0: Math.round(centreY - halfHeight),
    x1: Math.round(centreX + halfWidth),
    y1: Math.round(centreY + halfHeight),
    rotate,
  };
}

/** Corner c is opposite corner 3 - c. */
export function cornersOf(box: Box): Point[] {
  return UNIT_CORNERS.map((corner) => applyAffine(boxToPhoto(box, UNIT), corner));
}

/** A quarter turn over the same pixels, for a photo that lies on its side. */
export function quarterTurned(box: Box): Box {
  const { width, height } = sizeOf(box);
  const shift = Math.round((width - height) / 2);
  const rotate = box.rotate > 90 ? box.rotate - 270 : box.rotate + 90;
  return { x0: box.x0 + shift, y0: box.y0 - shift, x1: box.x1 - shift, y1: box.y1 + shift, rotate };
}
