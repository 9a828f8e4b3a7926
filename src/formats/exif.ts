import { load } from 'exifreader';
import type { Facts } from '../matching/decisions.ts';
import { dateReader } from './dates.ts';

/** Whatever of the date, position and photographer a photo's own file holds. */
export function readExif(bytes: Uint8Array<ArrayBuffer>): Facts {
  const facts: Facts = {};
  try {
    const { exif, gps } = load(bytes.slice().buffer, { expanded: true, includeTags: { exif: true, gps: true } });
    const credit = (exif?.Artist ?? exif?.Copyright)?.description.trim();
    if (credit) facts.credit = credit;
    // A camera with no fix may write zeros.
    if (gps?.Latitude && gps.Longitude) Object.assign(facts, { latitude: gps.Latitude, longitude: gps.Longitude });
    if (exif?.DateTimeOriginal) Object.assign(facts, dateReader([])(exif.DateTimeOriginal.description));
    const second = exif?.DateTimeOriginal?.description.match(/\d\d:\d\d:(\d\d)$/)?.[1];
    if (facts.time && second) facts.second = Number(second);
  } catch {
    // A photo is still a photo without them.
  }
  return facts;
}
