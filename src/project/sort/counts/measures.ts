import { readNumbers } from '../../../formats/numbers.ts';
import type { Metadata } from '../../../storage/metadata.ts';
import type { CountColumns, Measure, Measured } from '../../../storage/schema.ts';
import { IFCB_OBJECT } from '../../import/instruments.ts';
import type { Sort } from '../parts.ts';

type Columns = { metadata: Pick<Metadata, 'column'> };

/** What a value is multiplied by to give cubic metres or millimetres. */
const UNITS: Record<string, number> = { 'm³': 1, L: 1e-3, mL: 1e-6, mm: 1, µm: 1e-3 };
/** The unit of a column in which some instruments give millimetres and others micrometres. */
const EITHER_UNIT = 'mm or µm';
/** Above the UVP's pixel in millimetres, and below the IFCB's in micrometres. */
const LARGEST_PIXEL_MM = 0.25;
const IS_TRUE = /^(true|1([.,]0*)?)$/i;

export const SAMPLE_NAMES = ['sample_id', 'sample'];

/** The millilitres that a PlanktoScope imaged in one acquisition. */
export const IMAGED_VOLUME = 'acq_imaged_volume';
/** A PlanktoScope's is in litres. In any other table, its unit would be a guess. */
const TOTAL_VOLUME = 'sample_total_volume';

/** One frame of a UVP, which is never the volume of a sample. */
export const FRAME_VOLUME = 'acq_volimage';
/** iRfcb's default, in millimetres. */
export const IFCB_PIXEL = UNITS.µm / 3.4;

/** The usual columns of ZooScan, PlanktoScope and IFCB data, and the UVP's for sizes. */
const USUAL: Record<Measured, Measure[]> = {
  volume: [
    { column: 'sample_tot_vol', unit: 'm³' },
    { column: 'sample_volume_ml', unit: 'mL' },
    { column: TOTAL_VOLUME, unit: 'L' },
  ],
  fraction: [{ column: 'acq_sub_part', unit: 'one in' }],
  pixel: [
    { column: 'process_particle_pixel_size_mm', unit: 'mm' },
    { column: 'process_pixel', unit: EITHER_UNIT },
    { column: 'acq_pixel', unit: EITHER_UNIT },
    { column: 'acq_resolution_pixels_per_micron', unit: 'per µm' },
  ],
  area: [
    { column: 'object_area', unit: '' },
    { column: 'object_area_exc', unit: '' },
  ],
  major: [{ column: 'object_major', unit: '' }],
  minor: [{ column: 'object_minor', unit: '' }],
};

/** The person's choice, or else the usual columns that the project has. */
export async function countColumns({ metadata, settings }: Sort<'metadata' | 'settings'>): Promise<CountColumns> {
  if (settings.current.countColumns) return settings.current.countColumns;
  const all = await metadata.names();
  const names = all.includes(IMAGED_VOLUME) ? all : all.filter((name) => name !== TOTAL_VOLUME);
  const usual = (quantity: Measured): Measure =>
    USUAL[quantity].find(({ column }) => names.includes(column)) ?? { column: '', unit: USUAL[quantity][0].unit };
  return {
    sample: SAMPLE_NAMES.find((name) => names.includes(name)) ?? '',
    volume: usual('volume'),
    fraction: usual('fraction'),
    pixel: usual('pixel'),
    area: usual('area'),
    major: usual('major'),
    minor: usual('minor'),
  };
}

/** ZooProcess writes a row of nines for a value that is not known. */
export const isUnknown = (value: number) => /^9{5,}$/.test(String(value));

function converted(value: number, unit: string): number {
  if (unit === 'one in') return 1 / value;
  if (unit === 'per µm') return UNITS.µm / value;
  if (unit === EITHER_UNIT) return value > LARGEST_PIXEL_MM ? value * UNITS.µm : value;
  return value * (UNITS[unit] ?? 1);
}

/** The columns to look in. Instruments may be mixed in a project, so after one usual column come the others. */
export function columnsFor(quantity: Measured, chosen: Measure): Measure[] {
  if (!chosen.column) return [];
  const others = USUAL[quantity].filter(({ column }) => column !== chosen.column);
  const isUsual = others.length < USUAL[quantity].length && !chosen.over;
  return isUsual ? [chosen, ...others] : [chosen];
}

/**
 * A quantity of each object, or NaN. It comes from the first column in which the object has anything, readable or not.
 * `unclearUnit` settles a column that instruments fill in different units.
 */
export async function measure(
  { metadata }: Columns,
  ids: string[],
  quantity: Measured,
  chosen: Measure,
  unclearUnit = EITHER_UNIT,
): Promise<Float64Array> {
  const constant = chosen.column || chosen.constant === undefined ? NaN : converted(chosen.constant, chosen.unit);
  const values = new Float64Array(ids.length).fill(constant);
  const isFound = new Uint8Array(ids.length);
  for (const { column, over, unit } of columnsFor(quantity, chosen)) {
    const byId = await metadata.column(column);
    if (byId.size === 0 || (quantity === 'volume' && column === FRAME_VOLUME)) continue;
    const isGuess = column === TOTAL_VOLUME && column !== chosen.column;
    const planktoScope = isGuess ? await metadata.column(IMAGED_VOLUME) : undefined;
    const cells = ids.map((id) => (planktoScope && !planktoScope.get(id) ? undefined : byId.get(id)));
    const divisorCells = over ? await metadata.column(over) : undefined;
    const divisors = divisorCells && readNumbers(ids.map((id) => divisorCells.get(id)));
    readNumbers(cells).forEach((value, i) => {
      if (isFound[i] || !cells[i]) return;
      isFound[i] = 1;
      const divisor = divisors ? divisors[i] : 1;
      const ratio = isUnknown(value) || isUnknown(divisor) ? NaN : value / divisor;
      values[i] = converted(ratio, unit === EITHER_UNIT ? unclearUnit : unit);
    });
  }
  return values.map((value) => (Number.isFinite(value) ? value : NaN));
}

/** The millimetres in one pixel of each object's image, or NaN. */
export async function pixelSizes(parts: Columns, ids: string[], pixel: Measure): Promise<Float64Array> {
  const sizes = await measure(parts, ids, 'pixel', pixel);
  const applied = await parts.metadata.column('process_pixel_applied');
  const instruments = await parts.metadata.column('acq_instrument');
  const isPlanktoScope = (id: string) => !!applied.get(id) || /planktoscope/i.test(instruments.get(id) ?? '');
  // A PlanktoScope's pixel is in µm however small it is, so its unit needs no guess.
  if (pixel.column && ids.some(isPlanktoScope)) {
    const micrometres = await measure(parts, ids, 'pixel', pixel, 'µm');
    ids.forEach((id, i) => {
      if (isPlanktoScope(id)) sizes[i] = micrometres[i];
    });
  }
  // A bin does not say how large its pixels are, even in a project whose other instruments do.
  const isBare = (id: string, i: number) => IFCB_OBJECT.test(id) && Number.isNaN(sizes[i]) && !own.has(id);
  const own = await parts.metadata.column(pixel.column);
  return sizes.map((size, i) => (isBare(ids[i], i) ? IFCB_PIXEL : size));
}

/** The millimetres in one unit of each object's axes. That is a pixel, unless a PlanktoScope converted them to µm. */
export async function lengthUnits(parts: Columns, ids: string[], pixel: Measure): Promise<Float64Array> {
  const sizes = await pixelSizes(parts, ids, pixel);
  const applied = await parts.metadata.column('process_pixel_applied');
  return sizes.map((size, i) => (IS_TRUE.test(applied.get(ids[i]) ?? '') ? UNITS.µm : size));
}
