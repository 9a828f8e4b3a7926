import type { Compute } from '../../math/compute.ts';
import { invertedFile } from '../../math/inverted-file.ts';
import { Pile } from '../../math/pile.ts';
import type { Matrix } from '../../math/matrix.ts';
import {
  descriptorRow,
  descriptors,
  takeDescriptors,
  toByte,
  toMatrix,
  type Descriptors,
} from '../../math/neighbours.ts';
import type { Random } from '../../math/random.ts';

/** Values are stored in steps of 1 / this, which is far finer than the noise that training adds. */
const QUANTISATION_SCALE = 24;

// The states of an image's input.
const ABSENT = 0;
const RAW = 1;
const SMOOTHED = 2;

/** Neighbours are sought among at most this many images, the anchors, so that the time stays linear. */
const MOST_ANCHORS = 32_768;
const NEIGHBOURS = 8;
const PROBES = 4;
// The two weights add up to more than 1, because a mean of vectors is shorter than the vectors themselves.
const OWN_WEIGHT = 0.7;
const NEIGHBOURS_WEIGHT = 0.45;
/** Kept small, since the worker can pause for a key press only between batches. */
const SMOOTHED_AT_ONCE = 256;

/** The classifier's input for each image: its features, averaged with those of its nearest neighbours and quantised. */
export class Inputs {
  private readonly quantised: Descriptors;
  private readonly states: Uint8Array;
  private anchors?: Descriptors;

  constructor(images: number, columns: number) {
    this.quantised = descriptors(images, 4 * Math.ceil(columns / 4));
    this.states = new Uint8Array(images);
  }

  get columns(): number {
    return this.quantised.columns;
  }

  has(image: number): boolean {
    return this.states[image] !== ABSENT;
  }

  set(images: Uint32Array, { columns, values }: Matrix): void {
    images.forEach((image, i) => {
      this.states[image] = RAW;
      const own = descriptorRow(this.quantised, image);
      for (let j = 0; j < columns; j++) own[j] = toByte(QUANTISATION_SCALE * values[i * columns + j]);
    });
  }

  /**
   * Smooths the images that have not been smoothed yet, and yields after each batch. The first call takes its leading
   * images as the anchors, so they must come in random order.
   */
  async *smooth(compute: Compute, images: Uint32Array, random: Random): AsyncGenerator<void> {
    const raw = images.filter((image) => this.states[image] === RAW);
    if (raw.length === 0) return;
    this.anchors ??= takeDescriptors(this.quantised, raw.subarray(0, MOST_ANCHORS));
    const { anchors } = this;
    const index = await invertedFile(compute, Pile.of(anchors), random, PROBES);
    try {
      for (let first = 0; first < raw.length; first += SMOOTHED_AT_ONCE) {
        const batch = raw.subarray(first, first + SMOOTHED_AT_ONCE);
        const { k, rows, distances } = await index.nearest(takeDescriptors(this.quantised, batch), NEIGHBOURS + 1);
        batch.forEach((image, i) => {
          // An anchor is its own nearest neighbour, which must not count.
          const foundItself = distances[i * k] === 0;
          const start = foundItself ? i * k + 1 : i * k;
          blend(descriptorRow(this.quantised, image), anchors, rows.subarray(start, start + NEIGHBOURS));
          this.states[image] = SMOOTHED;
        });
        yield;
      }
    } finally {
      index.release();
    }
  }

  take(images: ArrayLike<number>): Matrix {
    const taken = toMatrix(takeDescriptors(this.quantised, images));
    const { values } = taken;
    for (let at = 0; at < values.length; at++) values[at] /= QUANTISATION_SCALE;
    return taken;
  }
}

/** Moves `own` toward the mean of its neighbours, in place. A short list of neighbours ends with -1. */
function blend(own: Int8Array, { columns, values }: Descriptors, neighbours: Int32Array): void {
  const count = neighbours.includes(-1) ? neighbours.indexOf(-1) : neighbours.length;
  if (count === 0) return;
  for (let j = 0; j < columns; j++) {
    let total = 0;
    for (let n = 0; n < count; n++) total += values[neighbours[n] * columns + j];
    own[j] = toByte(OWN_WEIGHT * own[j] + (NEIGHBOURS_WEIGHT * total) / count);
  }
}
