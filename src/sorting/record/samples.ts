import { extent } from 'd3-array';
import { omit } from 'es-toolkit';

/** What is known of a haul, cast, bin or dropped folder. */
export interface SampleDetails {
  /** Such as a cruise. */
  group?: string;
  /** Year first, as ISO 8601 has it. For a sample of several days, the first and the last with a slash between. */
  date?: string;
  /** In decimal degrees. */
  latitude?: number;
  longitude?: number;
  /** In metres. */
  minDepth?: number;
  maxDepth?: number;
  /** The cubic metres of water that were sampled. */
  volume?: number;
  /** One part in this many was imaged. */
  subsample?: number;
}

export type SampleField = keyof SampleDetails;
export type SampleQuantity = Exclude<SampleField, 'group' | 'date'>;

/** A field that is left out stays as it is. Null takes back what was typed, so that an imported value shows again. */
export type Amendment = { [Field in SampleField]?: SampleDetails[Field] | null };

export interface SampleChange {
  kind: 'sample';
  samples: string[];
  details: Amendment;
}

export interface DepthBin {
  minDepth: number;
  maxDepth: number;
  /** In cubic metres. */
  volume: number;
}

/** What a table of samples says of one. */
export interface TabledSample {
  name: string;
  /** The folder that it speaks for, such as `2026.zip/may`, if it lay in one with images. Otherwise it speaks for all. */
  source?: string;
  details: SampleDetails;
  /** Its volume is what was imaged, and not the water that was taken. */
  isImaged?: boolean;
  /** From the top down. */
  bins?: DepthBin[];
}

export interface TableChange {
  kind: 'tabulate';
  samples: TabledSample[];
}

/** A table may spell a sample in another case, and leave out its zip's ending. */
export const foldedSample = (name: string): string =>
  name
    .normalize()
    .trim()
    .toLowerCase()
    .replace(/\.zip$/, '');

export function tabulate(tabled: Map<string, TabledSample[]>, { samples }: TableChange): void {
  for (const sample of samples) {
    const key = foldedSample(sample.name);
    tabled.set(key, [...(tabled.get(key) ?? []), sample]);
  }
}

/** All that the tables say of a sample in that folder. A later one replaces only what it gives. */
export function tabledIn(entries: TabledSample[] = [], folder: string): TabledSample | undefined {
  const own = entries.filter(({ source }) => source === undefined || `${folder}/`.startsWith(`${source}/`));
  if (own.length === 0) return;
  return own.reduce((earlier, later) => {
    const hasVolume = later.details.volume !== undefined;
    // An imaged volume's subsample of 1 says nothing of another volume.
    const kept = hasVolume && earlier.isImaged ? omit(earlier.details, ['subsample']) : earlier.details;
    const { name, source } = earlier;
    return {
      ...(hasVolume ? later : earlier),
      name,
      source: later.source ?? source,
      details: { ...kept, ...later.details },
    };
  });
}

const DEEPEST_SEA = 11_000;
/** A ship drifts during a haul. Objects that lie further apart than this, in degrees, have no one position. */
export const MOST_DRIFT = 0.1;

const isDepth = (value: number) => value >= 0 && value <= DEEPEST_SEA;

const LIMITS: Record<SampleQuantity, { allows: (value: number) => boolean; rule: string }> = {
  latitude: { allows: (value) => Math.abs(value) <= 90, rule: 'A latitude lies between -90 and 90.' },
  longitude: { allows: (value) => Math.abs(value) <= 180, rule: 'A longitude lies between -180 and 180.' },
  minDepth: { allows: isDepth, rule: 'A depth lies between 0 and 11,000 m.' },
  maxDepth: { allows: isDepth, rule: 'A depth lies between 0 and 11,000 m.' },
  volume: { allows: (value) => value > 0 && value < Infinity, rule: 'A volume is more than 0.' },
  subsample: {
    allows: (value) => value >= 1 && value < Infinity,
    rule: 'A subsample is one in 1 or more: type 8 for an eighth.',
  },
};

export function checkedQuantity(field: SampleQuantity, value: number): number {
  if (!LIMITS[field].allows(value)) throw new Error(LIMITS[field].rule);
  return value;
}

export function checkDepths(sample: string, { minDepth = 0, maxDepth = Infinity }: SampleDetails): void {
  if (minDepth > maxDepth) throw new Error(`The least depth of ${sample} would be below its greatest.`);
}

export function amended(typed: SampleDetails | undefined, amendment: Amendment): SampleDetails {
  return Object.fromEntries(Object.entries({ ...typed, ...amendment }).filter(([, value]) => value !== null));
}

export function amendSamples(typed: Map<string, SampleDetails>, { samples, details }: SampleChange): void {
  for (const sample of samples) typed.set(sample, amended(typed.get(sample), details));
}

/** The different values that a sample's objects came with. An unreadable date is empty, and such a number is NaN. */
export type Reported = Record<'group' | 'date', string[]> & Record<SampleQuantity, number[]>;

const NAMES: Record<SampleField, string> = {
  group: 'group',
  date: 'date',
  latitude: 'position',
  longitude: 'position',
  minDepth: 'depth',
  maxDepth: 'depth',
  volume: 'volume',
  subsample: 'subsample',
};

/** Why an imported value was not taken. */
export type Doubts = Partial<Record<SampleField, string>>;

/** One value for each field, from those of the objects. Where they give none, `doubts` says why. */
export function combine(reported: Reported): { details: SampleDetails; doubts: Doubts } {
  const details: SampleDetails = {};
  const doubts: Doubts = {};
  const unreadable = (field: SampleField) => (doubts[field] = `Its imported ${NAMES[field]} cannot be read.`);
  const varying = (field: SampleField) => (doubts[field] = `Its objects differ in ${NAMES[field]}.`);

  if (reported.group.length > 1) varying('group');
  else if (reported.group.length === 1) details.group = reported.group[0];

  const dates = [...new Set(reported.date)].sort();
  if (dates.includes('')) unreadable('date');
  else if (dates.length > 0) details.date = dates.length > 1 ? `${dates[0]}/${dates.at(-1)}` : dates[0];

  for (const field of Object.keys(LIMITS) as SampleQuantity[]) {
    const values = reported[field];
    if (values.length === 0) continue;
    const [least, most] = extent(values) as [number, number];
    const leeway = field === 'latitude' || field === 'longitude' ? MOST_DRIFT : 0;
    if (!values.every(LIMITS[field].allows)) unreadable(field);
    else if (field === 'minDepth') details.minDepth = least;
    else if (field === 'maxDepth') details.maxDepth = most;
    else if (most - least > leeway) varying(field);
    else details[field] = (least + most) / 2;
  }
  // Half a position is none.
  const positionDoubt = doubts.latitude ?? doubts.longitude;
  if (positionDoubt) {
    doubts.latitude = doubts.longitude = positionDoubt;
    delete details.latitude;
    delete details.longitude;
  }
  return { details, doubts };
}
