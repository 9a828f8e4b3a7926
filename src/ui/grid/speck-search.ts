import type { Thumbnail } from '../../project/core/thumbnails.ts';
import { findSpeck, type Speck } from './specks.ts';

const searched = new WeakMap<Thumbnail, Speck | undefined>();
let context: OffscreenCanvasRenderingContext2D | undefined;

/** The speck of a thumbnail that has been searched already. */
export const knownSpeck = (thumbnail: Thumbnail): Speck | undefined => searched.get(thumbnail);

/** Searches a drawn thumbnail, but for the `footer` rows that hold a scale bar. Lengths are the original's pixels. */
export function searchForSpeck(thumbnail: Thumbnail, drawn: HTMLImageElement, footer: number): Speck | undefined {
  if (searched.has(thumbnail)) return searched.get(thumbnail);
  const shrunk = drawn.naturalWidth / thumbnail.width;
  const width = drawn.naturalWidth;
  const height = drawn.naturalHeight - Math.ceil(footer * shrunk);
  if (width < 1 || height < 1) return;

  context ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
  Object.assign(context.canvas, { width, height });
  context.drawImage(drawn, 0, 0);
  const found = findSpeck(context.getImageData(0, 0, width, height));
  const speck = found && { x: found.x / shrunk, y: found.y / shrunk, side: found.side / shrunk };
  searched.set(thumbnail, speck);
  return speck;
}
