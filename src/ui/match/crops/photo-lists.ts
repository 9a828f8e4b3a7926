import { groups, max, sort } from 'd3-array';
import type { Burst } from '../../../project/match/crops/bursts.ts';
import type { GradedCrop, Photo } from '../../../project/match/crops/photos.ts';

export const FILTERS = {
  All: () => true,
  'Not cropped': ({ crops, aside }) => crops.length === 0 && !aside,
  'Found by Baleen': ({ proposed }) => proposed,
  'Several animals': ({ crops }) => crops.length > 1,
  'Set aside': ({ aside }) => aside,
} satisfies Record<string, (photo: Photo) => boolean>;

function faces(way: GradedCrop['facing']) {
  return ({ graded: [crop, ...others] }: Photo) => others.length === 0 && crop.facing === way && !crop.grades.view;
}

/** Photos of one animal with no view yet, by the side that they seem to show. */
export const SIDES = { 'One side, proposed': faces(1), 'The other side, proposed': faces(-1) };

export const sharpnessOf = ({ graded }: Photo): number | undefined => max(graded, ({ sharpness }) => sharpness);

export const isUnmeasured = ({ graded }: Photo): boolean => graded.some(({ sharpness }) => sharpness === undefined);

const whenOf = ({ facts: { date, time = '', second = 0 } }: Photo) =>
  date && `${date} ${time} ${String(second).padStart(2, '0')}`;

/** Each is given the photos in the order of their names, which settles ties. Those with no value come last. */
export const ORDERS = {
  Name: (photos) => photos,
  Time: (photos) => sort(photos, whenOf),
  'Sharpest first': (photos) => sort(photos, (photo) => -(sharpnessOf(photo) ?? -Infinity)),
  'Blurriest first': (photos) => sort(photos, sharpnessOf),
} satisfies Record<string, (photos: Photo[]) => Photo[]>;

export interface Frame {
  /** The burst's place on the screen, from 1. */
  number: number;
  burst: Burst;
}

/** The photos that are in a burst, by image, with each burst's frames together and otherwise in the order given. */
export function framesOf(photos: Photo[], bursts: Burst[]): Map<number, Frame & { photo: Photo }> {
  const burstOf = new Map(bursts.flatMap((burst) => burst.images.map((image) => [image, burst])));
  const inBursts = photos.filter(({ image }) => burstOf.has(image));
  return new Map(
    groups(inBursts, ({ image }) => burstOf.get(image)!).flatMap(([burst, own], place) =>
      own.map((photo) => [photo.image, { photo, burst, number: place + 1 }]),
    ),
  );
}
