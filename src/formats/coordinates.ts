export type Axis = 'latitude' | 'longitude';

const AXES = {
  latitude: { most: 90, hemispheres: 'NS' },
  longitude: { most: 180, hemispheres: 'EW' },
};
const NUMBER = /\d+(?:[.,]\d+)?(?:e[+-]\d+)?/gi;
const HEMISPHERE = /north|south|east|west|(?<![a-z])[nsew](?![a-z]|[+-]\d)/gi;
const MARKS = /deg(rees?)?|min|sec|[\s°ºo˚'’′`´"”″:]/gi;

/**
 * Degrees north or east, from `-42.5`, `42.5 S`, `42°30.0'S` or `42 deg 30' 0.00" S`. Some programs give the
 * `hemisphere` in a column of its own.
 */
export function readCoordinate(cell: string, axis: Axis, hemisphere = ''): number {
  const { most, hemispheres } = AXES[axis];
  const text = `${cell} ${hemisphere}`.normalize('NFKC').replace(/[−–]/, '-').trim();
  const letters = new Set(text.match(HEMISPHERE)?.map(([letter]) => letter.toUpperCase()));
  const [letter] = letters;
  const figures = text.replace(HEMISPHERE, '').trim();
  const numbers = figures.match(NUMBER) ?? [];
  const rest = figures.replace(/^[+-]/, '').replace(NUMBER, '').replace(MARKS, '');
  // No coordinate has thousands, so a comma is always a decimal one.
  const parts = numbers.map((number) => Number(number.replace(',', '.')));
  const [degrees, minutes = 0, seconds = 0] = parts;
  const isWellFormed =
    !rest && parts.length > 0 && parts.length <= 3 && parts.slice(0, -1).every(Number.isInteger) && letters.size < 2;
  if (!isWellFormed || minutes >= 60 || seconds >= 60)
    throw new Error(`“${cell}” is not a ${axis}; write it in decimal degrees`);
  if (letter && !hemispheres.includes(letter))
    throw new Error(`“${text}” is not a ${axis}; are the two columns swapped?`);

  const hasMinus = figures.startsWith('-');
  if (hasMinus && letter === hemispheres[0]) throw new Error(`“${text}” has both a minus and ${letter}; keep one`);
  const size = degrees + minutes / 60 + seconds / 3600;
  if (size > most) throw new Error(`the ${axis} must be from -${most} to ${most}, not ${cell}`);
  return size > 0 && (hasMinus || letter === hemispheres[1]) ? -size : size;
}
