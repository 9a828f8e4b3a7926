import { fromUint8Array } from 'js-base64';
import type { Project } from '../project.ts';

export interface Thumbnail {
  url: string;
  width: number;
  height: number;
}

/**
 * As data URLs from one read, since a Blob's URL costs each image two round trips to another process.
 * Browsers go by an image's bytes, and not by the type that its URL states.
 */
export async function thumbnails({ images }: Project, wanted: number[]): Promise<Thumbnail[]> {
  const pictures = await Promise.all(wanted.map((image) => images.picture(image, true)));
  const bytes = new Uint8Array(await new Blob(pictures.map(({ blob }) => blob)).arrayBuffer());
  let end = 0;
  return pictures.map(({ blob, ...size }) => ({
    ...size,
    url: `data:image/jpeg;base64,${fromUint8Array(bytes.subarray(end, (end += blob.size)))}`,
  }));
}
