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
  const [from, to] = [fixed, dragged].map((point) => applyAffine(level, point));
  const [halfWidth, halfHeight] = [0, 1].map((axis) => Math.abs(to[axis] - from[axis]) / 2);
  const [x, y] = [0, 1].map((axis) => (fixed[axis] + dragged[axis]) / 2);
  const [x0, y0, x1, y1] = [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight].map(Math.round);
  return { x0, y0, x1, y1, rotate };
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
