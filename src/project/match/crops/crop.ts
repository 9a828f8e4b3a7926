import type { View } from '../../../matching/decisions.ts';
import type { Facing } from '../../../matching/locating.ts';
import type { Box } from '../../../math/box.ts';
import type { Plane } from '../../../math/simd.ts';
import type { ImageStore } from '../../../storage/image-store.ts';

export interface Crop {
  id: string;
  /** The photo's position in the image store. */
  image: number;
  /** The photo's name: its key in hexadecimal. */
  photo: string;
  box: Box;
  /** Names the pixels, so whatever was computed from them is kept until they change. */
  signature: string;
  /** Its full-resolution pixels are stored beside the photo's preview. */
  detailed: boolean;
  aside: boolean;
  /** The box is the finder's, and not the person's. */
  proposed: boolean;
  /** As `viewOf` gives it. */
  view?: View;
  mask?: Plane;
  /** Other poses wait for the teacher's mask, so that a large drop can be reviewed soon. By then a sure match needs none. */
  skipsPoses?: boolean;
  /** Unless the project is of flukes, which of two ways its animal seems to face. */
  facing?: Facing;
}

export const boxSignature = (photo: string, { x0, y0, x1, y1, rotate }: Box): string =>
  `${photo} ${x0} ${y0} ${x1} ${y1} ${rotate}`;

export const photoName = (images: ImageStore, image: number): string => images.describe(image).key.toString(16);

export const imageOf = (images: ImageStore, photo: string): number | undefined => images.find(BigInt(`0x${photo}`));
