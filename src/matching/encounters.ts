import { group, range } from 'd3-array';
import { uniq } from 'es-toolkit';
import { DisjointSets } from '../math/disjoint-sets.ts';
import { photoOf, type Facts } from './decisions.ts';

/** A crop, with the facts of its photo. */
export type Observation = Facts & { id: string };

/** Positions further apart than this are two places, unless other photos of the day make a track between them. */
const PLACE_KM = 10;
/** Animals that were photographed this near to each other were seen together. */
const TOGETHER_KM = 1;
const TOGETHER_MINUTES = 30;
const EARTH_RADIUS_KM = 6371;

const dayOf = ({ date }: Facts) => (date?.length === 'YYYY-MM-DD'.length ? date : undefined);
const placeNameOf = ({ place }: Facts) => place?.normalize().trim().toLowerCase() || undefined;
export const hasPosition = ({ latitude, longitude }: Facts): boolean =>
  latitude !== undefined && longitude !== undefined;

/** The great-circle distance between two positions, by the haversine formula. */
export function kilometresBetween(a: Facts, b: Facts): number {
  const radians = (degrees: number) => (degrees * Math.PI) / 180;
  const haversine = (degrees: number) => Math.sin(radians(degrees) / 2) ** 2;
  const narrowing = Math.cos(radians(a.latitude!)) * Math.cos(radians(b.latitude!));
  const angle = haversine(a.latitude! - b.latitude!) + narrowing * haversine(a.longitude! - b.longitude!);
  return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(angle)));
}

/** For each photo with a position, a number that it shares with those near it (single linkage). */
function areasOf(photos: Facts[]): (number | undefined)[] {
  const areas = new DisjointSets(photos.length);
  const located = range(photos.length).filter((i) => hasPosition(photos[i]));
  for (const a of located) {
    for (const b of located) {
      if (areas.find(a) !== areas.find(b) && kilometresBetween(photos[a], photos[b]) <= PLACE_KM)
        areas.join(areas.find(a), areas.find(b));
    }
  }
  return photos.map((photo, i) => (hasPosition(photo) ? areas.find(i) : undefined));
}

const distinct = <T>(values: (T | undefined)[]) => uniq(values.filter((value) => value !== undefined));
const soleOf = <T>(values: T[]) => (values.length === 1 ? values[0] : undefined);

/** One day's photos. One that lacks a place name or a position takes it from the others only if they leave no doubt. */
function byPlace<Crop extends Observation>(crops: Crop[]): Crop[][] {
  const names = crops.map(placeNameOf);
  const areas = areasOf(crops);
  if (distinct(names).length <= 1 && distinct(areas).length <= 1) return [crops];
  function placeOf(_: Crop, i: number): string {
    if (names[i] === undefined && areas[i] === undefined) return '';
    const name = names[i] ?? soleOf(distinct(names.filter((_, other) => areas[other] === areas[i])));
    const area = areas[i] ?? soleOf(distinct(areas.filter((_, other) => names[other] === names[i])));
    return JSON.stringify([name, area]);
  }
  return [...group(crops, placeOf).values()];
}

/** Groups one animal's crops into encounters: one day at one place. Without a day, each crop is its own. */
export function encountersOf<Crop extends Observation>(crops: Crop[]): Crop[][] {
  const days = group(crops, (crop) => dayOf(crop) ?? crop);
  return [...days.values()].flatMap(byPlace);
}

function minutesOf(time: string): number {
  const [hours, minutes] = time.split(':').map(Number);
  return 60 * hours + minutes;
}

/** Whether two animals were seen together: in one photo, or at a known place within a short time. */
export function isOneSighting(a: Observation, b: Observation): boolean {
  if (photoOf(a.id) === photoOf(b.id)) return true;
  if (!dayOf(a) || a.date !== b.date || !a.time || !b.time) return false;
  if (Math.abs(minutesOf(a.time) - minutesOf(b.time)) > TOGETHER_MINUTES) return false;
  if (hasPosition(a) && hasPosition(b)) return kilometresBetween(a, b) <= TOGETHER_KM;
  return placeNameOf(a) !== undefined && placeNameOf(a) === placeNameOf(b);
}

/**
 * Those of the other animals that shared a sighting with an encounter. It goes pair by pair, or a day's work along a
 * coast would chain every animal to every other.
 */
export function companionsOf<Animal extends { crops: Observation[] }>(
  encounter: Observation[],
  others: Animal[],
): Animal[] {
  const dates = new Set(encounter.map(({ date }) => date));
  const isShared = (crop: Observation) => dates.has(crop.date) && encounter.some((own) => isOneSighting(own, crop));
  return others.filter(({ crops }) => crops.some(isShared));
}
