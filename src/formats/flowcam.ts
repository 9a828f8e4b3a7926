/** A row of a FlowCam list: one particle, and where it lies in which collage. */
export interface Particle {
  number: number;
  collage: string;
  x: number;
  y: number;
  width: number;
  height: number;
  /** One for each of the list's fields. */
  cells: string[];
}

export interface ParticleList {
  fields: string[];
  particles: Particle[];
  /** The numbers of the lines that cannot be used. */
  damagedLines: number[];
}

const PLACE_FIELDS = ['image_x', 'image_y', 'image_w', 'image_h'];
/** A version, and then the number of fields. */
const HEADER_LINES = 2;

const wholeNumber = (cell: string) => (/^\d+$/.test(cell) ? Number(cell) : NaN);

/** A `.lst` file: a header, a line for each field, and a line for each particle, all separated by bars. */
export function readParticleList(text: string): ParticleList {
  const lines = text.split(/\r\n?|\n/).map((line) => line.split('|').map((cell) => cell.trim()));
  const [name, count] = lines.at(1) ?? [];
  if (name !== 'num-fields') throw new Error('Not a FlowCam list that can be read: its second line is not num-fields');
  const firstRow = HEADER_LINES + wholeNumber(count);
  const fields = lines.slice(HEADER_LINES, firstRow).map(([field]) => field.toLowerCase());
  const absent = ['collage_file', ...PLACE_FIELDS].find((field) => !fields.includes(field));
  if (absent) throw new Error(`The FlowCam list has no field ${absent}`);

  const list: ParticleList = { fields, particles: [], damagedLines: [] };
  const taken = new Set<number>();
  lines.slice(firstRow).forEach((cells, row) => {
    if (!cells.some(Boolean)) return;
    const cell = (field: string) => cells[fields.indexOf(field)] ?? '';
    const number = fields.includes('id') ? wholeNumber(cell('id')) : row + 1;
    const [x, y, width, height] = PLACE_FIELDS.map((field) => wholeNumber(cell(field)));
    const collage = cell('collage_file').split(/[\\/]/).at(-1);
    const fitsFields = cells.length >= fields.length && !cells.slice(fields.length).some(Boolean);
    const isPlaced = collage !== '' && x >= 0 && y >= 0 && width > 0 && height > 0;
    if (fitsFields && isPlaced && number >= 0 && !taken.has(number)) {
      taken.add(number);
      list.particles.push({ number, collage, x, y, width, height, cells: cells.slice(0, fields.length) });
    } else {
      list.damagedLines.push(firstRow + row + 1);
    }
  });
  return list;
}
