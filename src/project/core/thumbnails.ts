import { fromUint8Array } from 'js-base64';
import type { Core } from './parts.ts';

export interface Thumbnail {
  url: string;
  width: number;
  height: number;
  /** The folder or zip that it came from. */
  source: string;
}

/**
 * As data URLs from one read, since a Blob's URL costs each image two round trips to another process.
 * Browsers go by an image's bytes, and not by the type that its URL states.
 */
export async function thumbnails({ images }: Core<'images'>, wanted: number[]): Promise<Thumbnail[]> {
  const pictures = await Promise.all(wanted.map((image) => images.picture(image, true)));
  const bytes = new Uint8Array(await new Blob(pictures.map(({ blob }) => blob)).arrayBuffer());
  let end = 0;
  return pictures.map(({ blob, width, height }, i) => {
    const start = end;
    end += blob.size;
    const url = `data:image/jpeg;base64,${fromUint8Array(bytes.subarray(start, end))}`;
    return { width, height, url, source: images.sourceOf(wanted[i]) };
  });
}
