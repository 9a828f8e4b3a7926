import type { Box } from '../math/box.ts';
import { numberReader } from './numbers.ts';
import type { TableFile } from './table-rows.ts';
import { readTable } from './table.ts';

export const IMAGE = ['image', 'objectid', 'filename', 'file', 'photo', 'path', 'imagename'];

export const INDIVIDUAL = ['individual', 'individualid', 'whale', 'whaleid', 'animal', 'id'];
const BOX_HEADINGS = {
  image: IMAGE,
  x0: ['x0', 'xmin', 'left'],
  y0: ['y0', 'ymin', 'top'],
  x1: ['x1', 'xmax', 'right'],
  y1: ['y1', 'ymax', 'bottom'],
  rotate: ['rotate', 'rotation', 'angle'],
};

export type BoxRow = { line: number; image: string } & ({ box: Box } | { problem: string });

/**
 * A table gives the pixels to cut out and then how to turn them, so a quarter turn swaps the sides of our box. The
 * same swap goes back from our box to a table's.
 */
export function swapIfOnItsSide({ x0, y0, x1, y1, rotate }: Box): Box {
  const swap = Math.round(rotate / 90) % 2 === 0 ? 0 : (x1 - x0 - (y1 - y0)) / 2;
  return { x0: x0 + swap, y0: y0 - swap, x1: x1 - swap, y1: y1 + swap, rotate };
}

export async function readBoxes(file: TableFile): Promise<BoxRow[]> {
  const { rows, delimiter } = await readTable(file, BOX_HEADINGS, ['rotate']);
  const numbers = rows.map(({ cells: { x0, y0, x1, y1, rotate } }) => [x0, y0, x1, y1, rotate || '0']);
  const read = numberReader(numbers.flat(), delimiter);
  return rows.map(({ line, cells: { image } }, i) => {
    try {
      const [x0, y0, x1, y1, rotate] = numbers[i].map(read);
      if (!(x1 > x0 && y1 > y0)) throw new Error('x1 and y1 must be larger than x0 and y0');
      return { line, image, box: swapIfOnItsSide({ x0, y0, x1, y1, rotate }) };
    } catch (error) {
      return { line, image, problem: (error as Error).message };
    }
  });
}

export async function readTruth(file: TableFile): Promise<{ line: number; image: string; individual: string }[]> {
  const { rows } = await readTable(file, {
    image: IMAGE,
    individual: INDIVIDUAL,
  });
  return rows.map(({ line, cells }) => ({ line, ...cells })).filter(({ individual }) => individual);
}
