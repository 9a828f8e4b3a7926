import { quantileSorted, range } from 'd3-array';
import { drawPlankton } from '../../../images/drawn-plankton.ts';
import { readHeader } from '../../../images/header.ts';
import type { Size } from '../../../math/box.ts';
import type { Random } from '../../../math/random.ts';
import type { Machine } from '../../core/machine.ts';

interface Picture extends Size {
  bytes: Uint8Array<ArrayBuffer>;
}

/** Drawing a million would take longer than all that is measured. With this many, a screen rarely shows one twice. */
const MOST_DRAWINGS = 6000;
/** The shortest, the median and the longest of the longer sides in NDSB, in pixels. */
const [LEAST_SIDE, MEDIAN_SIDE, MOST_SIDE] = [39, 63, 423];
/** The quartiles of the shorter side as a share of the longer in NDSB, with a thin shape for the least. */
const SHAPES = [0.3, 0.64, 0.8, 0.91, 1];
/** The share of objects that lie as a speck in an empty frame, and how much larger than the object that frame is. */
const SPECK_SHARE = 0.1;
const SPECK_FRAME = 5;

/** A log-normal tail above the least side: nine in ten are under 150 px, and one in a hundred is over 300. */
function sideOf(random: Random): number {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Math.min(MOST_SIDE, LEAST_SIDE + (MEDIAN_SIDE - LEAST_SIDE) * Math.exp(1.15 * normal));
}

/** The drawn plankton, each turned, cropped and sized at random. */
async function drawings(machine: Machine, count: number, random: Random): Promise<Picture[]> {
  const drawn = await drawPlankton();
  const pictures = [];
  for (const i of range(count)) {
    const { file } = drawn[i % drawn.length];
    const side = sideOf(random);
    const filled = random() < SPECK_SHARE ? side / SPECK_FRAME : side;
    const shorter = side * quantileSorted(SHAPES, random())!;
    const [across, down] = random() < 0.5 ? [side, shorter] : [shorter, side];
    const covers = { x0: -filled / 2, y0: -filled / 2, x1: filled / 2, y1: filled / 2, rotate: 0 };
    const frame = { x0: -across / 2, y0: -down / 2, x1: across / 2, y1: down / 2, rotate: 360 * random() - 180 };
    const picture = await machine.cutOut({ blob: file, covers }, frame, side, 0.6);
    const bytes = new Uint8Array(await picture.arrayBuffer());
    const { width, height } = readHeader(bytes);
    pictures.push({ bytes, width, height });
  }
  return pictures;
}

/** Where a JPEG's first quantisation table has its 64 steps. */
function stepsIn(jpeg: Uint8Array): number {
  const TABLE_MARKER = 0xdb;
  let at = 2;
  while (jpeg[at + 1] !== TABLE_MARKER) at += 2 + 256 * jpeg[at + 2] + jpeg[at + 3];
  return at + 5;
}

/**
 * Gives each object a file of its own, so that no cache can serve one for another. Those that share a drawing differ
 * in their JPEG's quantisation steps, which shades the fine detail and needs no encoding.
 */
export async function pictureMaker(machine: Machine, count: number, random: Random) {
  const pictures = await drawings(machine, Math.min(count, MOST_DRAWINGS), random);
  return (object: number): Picture => {
    const picture = pictures[object % pictures.length];
    const bytes = picture.bytes.slice();
    // The first step is that of the brightness, which would turn the background grey.
    const first = stepsIn(bytes) + 1;
    const variant = Math.floor(object / pictures.length);
    for (let bit = 0; variant >> bit > 0; bit++) bytes[first + bit] += (variant >> bit) & 1;
    return { ...picture, bytes };
  };
}
