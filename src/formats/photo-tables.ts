import type { Box } from '../math/box.ts';
import { isBlank, isPlaceholder } from './blanks.ts';
import { numberReader } from './numbers.ts';
import type { TableFile } from './table-rows.ts';
import { readTable } from './table.ts';

export const IMAGE = ['image', 'objectid', 'filename', 'file', 'photo', 'path', 'imagename'];

export const INDIVIDUAL = [
  'individual',
  'individualid',
  'whale',
  'whaleid',
  'animal',
  'animalid',
  'catalogueid',
  'catalogid',
  'markedindividualindividualid',
  'encounterindividualid',
  'id',
];

/**
 * A table gives the pixels to cut out and then how to turn them, so a quarter turn swaps the sides of our box. The
 * same swap goes back from our box to a table's.
 */
export function swapIfOnItsSide({ x0, y0, x1, y1, rotate }: Box): Box {
  const swap = Math.round(rotate / 90) % 2 === 0 ? 0 : (x1 - x0 - (y1 - y0)) / 2;
  return { x0: x0 + swap, y0: y0 - swap, x1: x1 - swap, y1: y1 + swap, rotate };
}

type BoxCells = Record<keyof Box, string>;

/** Reads the box in one of these rows, if it has one, or throws why it cannot be used. */
export function boxReader(rows: BoxCells[], delimiter: string): (row: BoxCells) => Box | undefined {
  const numbersIn = ({ x0, y0, x1, y1, rotate }: BoxCells) => [x0, y0, x1, y1, rotate || '0'];
  const read = numberReader(rows.flatMap(numbersIn), delimiter);
  return (row) => {
    if (numbersIn(row).slice(0, -1).every(isBlank)) return undefined;
    const [x0, y0, x1, y1, rotate] = numbersIn(row).map(read);
    if (!(x1 > x0 && y1 > y0)) throw new Error('x1 and y1 must be larger than x0 and y0');
    return swapIfOnItsSide({ x0, y0, x1, y1, rotate });
  };
}

export async function readTruth(file: TableFile): Promise<{ line: number; image: string; individual: string }[]> {
  const { rows } = await readTable(file, {
    image: IMAGE,
    individual: INDIVIDUAL,
  });
  return rows.map(({ line, cells }) => ({ line, ...cells })).filter(({ individual }) => !isPlaceholder(individual));
}
