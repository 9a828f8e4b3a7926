import { DOMParser, onErrorStopParsing } from '@xmldom/xmldom';
import { load, type ExpandedTags } from 'exifreader';
import type { Facts } from '../matching/decisions.ts';
import { readCoordinate } from './coordinates.ts';
import { dateReader } from './dates.ts';

/** A worker has no XML parser of its own, and XMP needs one. */
const domParser = new DOMParser({ onError: onErrorStopParsing }) as unknown as globalThis.DOMParser;

/** A photo is still a photo without its records, and one that is damaged does not cost the others. */
function unlessDamaged<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function positionIn({ gps, xmp }: ExpandedTags): Facts | undefined {
  // A camera with no fix may write zeros.
  if (gps?.Latitude && gps.Longitude) return { latitude: gps.Latitude, longitude: gps.Longitude };
  // XMP writes `42,30.5N` or `42,30,30N`.
  const [north, east] = [xmp?.GPSLatitude, xmp?.GPSLongitude].map((tag) =>
    typeof tag?.value === 'string' ? tag.value.replaceAll(',', ' ') : '',
  );
  const position = { latitude: readCoordinate(north, 'latitude'), longitude: readCoordinate(east, 'longitude') };
  return position.latitude && position.longitude ? position : undefined;
}

function momentIn(text: string): Facts {
  const moment = dateReader([])(text);
  const second = text.match(/[T ]\d\d:\d\d:(\d\d)/)?.[1];
  return moment.time && second ? { ...moment, second: Number(second) } : moment;
}

/** Whatever of the date, position and photographer a photo's own file holds. The camera's Exif goes before XMP. */
export function readExif(bytes: Uint8Array<ArrayBuffer>): Facts {
  const includeTags = { exif: true, gps: true, xmp: true } as const;
  const tags = unlessDamaged(() => load(bytes.slice().buffer, { expanded: true, includeTags, domParser })) ?? {};
  const { exif, xmp }: ExpandedTags = tags;
  const credit = [exif?.Artist, xmp?.creator, exif?.Copyright].map((tag) => tag?.description.trim()).find(Boolean);
  const dates = [exif?.DateTimeOriginal, xmp?.DateTimeOriginal, xmp?.DateCreated].map((tag) =>
    unlessDamaged(() => tag && momentIn(tag.description)),
  );
  return { ...dates.find(Boolean), ...unlessDamaged(() => positionIn(tags)), ...(credit ? { credit } : {}) };
}
