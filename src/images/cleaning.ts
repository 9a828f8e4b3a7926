import { median } from 'd3-array';
import { findBackground } from './background.ts';
import { contrast, type Pixels } from './pixels.ts';

/** What is done to an instrument's images before a model sees them. */
export interface Cleaning {
  /** Rows cut from the bottom, where a scale bar is burnt in. */
  footer: number;
  /** Turns light on dark into dark on light. */
  invert: boolean;
}

export const UNTOUCHED: Cleaning = { footer: 0, invert: false };

export function clean(image: Pixels, { footer, invert }: Cleaning = UNTOUCHED): Pixels {
  // An image that is hardly taller than the footer has none.
  const height = image.height > footer + 2 ? image.height - footer : image.height;
  const data = image.data.subarray(0, 4 * image.width * height);
  return {
    width: image.width,
    height,
    data: invert ? data.map((value, at) => (at % 4 === 3 ? value : 255 - value)) : data,
  };
}

/** The size of the corners in which a scale bar is sought. */
const ROWS = 96;
const COLUMNS = 96;
/** Print differs from the background by this much, of 255. */
const INK = 90;

/** How one image looks at its edge and in its lower corners. */
export interface BorderSummary {
  plain: boolean;
  lightness: number;
  height: number;
  /** Ink, row by row from the bottom, counting columns from the left and from the right. */
  corners: Uint8Array[];
}

export function summariseBorder(image: Pixels): BorderSummary {
  const { width, height, data } = image;
  const { colour, plain } = findBackground(image);
  const corners = [false, true].map((fromRight) =>
    new Uint8Array(ROWS * COLUMNS).map((_, at) => {
      const up = Math.floor(at / COLUMNS);
      const along = at % COLUMNS;
      const offset = 4 * ((height - 1 - up) * width + (fromRight ? width - 1 - along : along));
      const isInk = up < height && along < width && contrast(data, offset, colour) > INK;
      return isInk ? 1 : 0;
    }),
  );
  return { plain, lightness: Math.max(...colour), height, corners };
}

const FEWEST_IMAGES = 3;
/** How far print may shift sideways from one image to the next. */
const DRIFT = 2;
const SHORTEST_BAR = 10;
/** Blank rows that may lie between a bar and its caption. */
const LARGEST_GAP = 12;
/** JPEG leaves a halo around print. */
const MARGIN = 2;

/** The ink that most of the images have at nearly the same place, as a string of 0 and 1 for each row. */
function sharedInk(corners: Uint8Array[]): string[] {
  const near = (corner: Uint8Array, at: number) => corner.subarray(Math.max(0, at - DRIFT), at + DRIFT + 1).includes(1);
  const shared = corners[0].map((_, at) => {
    const inked = corners.filter((corner) => near(corner, at));
    return inked.length >= 0.7 * corners.length ? 1 : 0;
  });
  return Array.from({ length: ROWS }, (_, up) => shared.subarray(up * COLUMNS, (up + 1) * COLUMNS).join(''));
}

/** The height of the footer, or 0. A footer is shared ink that forms a bar and any caption, with blank space above. */
function footerIn(corners: Uint8Array[], height: number): number {
  const rows = sharedInk(corners);
  let top = rows.findIndex((row) => row.includes('1'.repeat(SHORTEST_BAR)));
  if (top < 0) return 0;
  for (let up = top; up < Math.min(ROWS, top + LARGEST_GAP + 2); up++) if (rows[up].includes('1')) top = up;
  const footer = top + 1 + MARGIN;
  const inkedAbove = corners.filter((corner) => corner.subarray(footer * COLUMNS, (footer + 1) * COLUMNS).includes(1));
  const isLow = top < height / 2;
  const isBlankAbove = inkedAbove.length < corners.length / 2;
  return isLow && isBlankAbove ? footer : 0;
}

const DARK = 100;

/** From a sample of one source's images. Ordinary photographs are left as they are. */
export function findCleaning(borders: BorderSummary[]): Cleaning {
  if (borders.filter(({ plain }) => plain).length < 0.6 * borders.length) return UNTOUCHED;
  const height = median(borders, (image) => image.height)!;
  const footers = [0, 1].map((side) => {
    const corners = borders.map((image) => image.corners[side]);
    return footerIn(corners, height);
  });
  return {
    footer: borders.length < FEWEST_IMAGES ? 0 : Math.max(...footers),
    invert: median(borders, ({ lightness }) => lightness)! < DARK,
  };
}
