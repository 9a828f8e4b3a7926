import type { Point } from '../math/affine.ts';
import { BACKGROUND_TOLERANCE } from './background.ts';
import { contrast, type Colour, type Pixels } from './pixels.ts';

/** Where a specimen lies and how large it is, in pixels. */
export interface Pose {
  /** The middle of its bounding box along the two axes. */
  centre: Point;
  /** Unit vectors along and across it, signed so that its heavy side is always the same one. */
  along: Point;
  across: Point;
  length: number;
  area: number;
  /** Mean difference from the background, of 255. */
  contrast: number;
}

function forEachForeground(image: Pixels, background: Colour, visit: (x: number, y: number, weight: number) => void) {
  for (let y = 0, offset = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++, offset += 4) {
      const weight = contrast(image.data, offset, background);
      if (weight > BACKGROUND_TOLERANCE) visit(x + 0.5, y + 0.5, weight);
    }
  }
}

/** Second moments give the long axis, and third moments the direction of both axes. */
export function findPose(image: Pixels, background: Colour): Pose {
  const sum = { area: 0, mass: 0, x: 0, y: 0, xx: 0, xy: 0, yy: 0 };
  forEachForeground(image, background, (x, y, weight) => {
    sum.area++;
    sum.mass += weight;
    sum.x += weight * x;
    sum.y += weight * y;
    sum.xx += weight * x * x;
    sum.xy += weight * x * y;
    sum.yy += weight * y * y;
  });
  const { area, mass } = sum;
  if (area === 0) {
    const { width, height } = image;
    const length = Math.max(width, height);
    const centre = [width / 2, height / 2] as const;
    return { centre, along: [1, 0], across: [0, 1], length, area: 1, contrast: BACKGROUND_TOLERANCE };
  }

  const meanX = sum.x / mass;
  const meanY = sum.y / mass;
  const angle = Math.atan2(2 * (sum.xy - meanX * sum.y), sum.xx - meanX * sum.x - (sum.yy - meanY * sum.y)) / 2;
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);

  const along = { least: Infinity, most: -Infinity, skew: 0 };
  const across = { ...along };
  function add(axis: typeof along, position: number, weight: number): void {
    if (position < axis.least) axis.least = position;
    if (position > axis.most) axis.most = position;
    axis.skew += weight * position * position * position;
  }
  forEachForeground(image, background, (x, y, weight) => {
    add(along, (x - meanX) * cos + (y - meanY) * sin, weight);
    add(across, (y - meanY) * cos - (x - meanX) * sin, weight);
  });

  const u = (along.least + along.most) / 2;
  const v = (across.least + across.most) / 2;
  const signU = along.skew < 0 ? -1 : 1;
  const signV = across.skew < 0 ? -1 : 1;
  return {
    centre: [meanX + u * cos - v * sin, meanY + u * sin + v * cos],
    along: [signU * cos, signU * sin],
    across: [-signV * sin, signV * cos],
    length: Math.max(along.most - along.least, across.most - across.least) + 1,
    area,
    contrast: mass / area,
  };
}
