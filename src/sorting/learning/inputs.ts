import type { Compute } from '../../math/compute.ts';
import { invertedFile } from '../../math/inverted-file.ts';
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

/** Far finer than the noise of training. */
const BYTE_STEPS = 24;
const [ABSENT, RAW, SMOOTHED] = [0, 1, 2];

/** Neighbours are sought among at most this many images, so that the time grows only with the collection. */
const MOST_ANCHORS = 32_768;
const [NEIGHBOURS, PROBES] = [8, 4];
/** They add up to more than 1, since a mean is shorter than its parts. */
const [OWN_WEIGHT, NEIGHBOURS_WEIGHT] = [0.7, 0.45];
/** A step is short, since the worker makes way for a key press only between steps. */
const SMOOTHED_AT_ONCE = 256;

/** What the classifier sees of each image, in bytes: its features, drawn toward those of its nearest neighbours. */
export class Inputs {
  private readonly bytes: Descriptors;
  private readonly states: Uint8Array;
  private anchors?: Descriptors;

  constructor(images: number, columns: number) {
    this.bytes = descriptors(images, 4 * Math.ceil(columns / 4));
    this.states = new Uint8Array(images);
  }

  get columns(): number {
    return this.bytes.columns;
  }

  has(image: number): boolean {
    return this.states[image] !== ABSENT;
  }

  set(images: Uint32Array, { columns, values }: Matrix): void {
    images.forEach((image, i) => {
      this.states[image] = RAW;
      const own = descriptorRow(this.bytes, image);
      for (let j = 0; j < columns; j++) own[j] = toByte(BYTE_STEPS * values[i * columns + j]);
    });
  }

  /** Smooths those of the images that are new. The first call's images come in random order. It yields after each step. */
  async *smooth(compute: Compute, images: Uint32Array, random: Random): AsyncGenerator<void> {
    const raw = images.filter((image) => this.states[image] === RAW);
    if (raw.length === 0) return;
    const anchors = (this.anchors ??= takeDescriptors(this.bytes, raw.subarray(0, MOST_ANCHORS)));
    const index = await invertedFile(compute, anchors, random, PROBES);
    try {
      for (let first = 0; first < raw.length; first += SMOOTHED_AT_ONCE) {
        const batch = raw.subarray(first, first + SMOOTHED_AT_ONCE);
        const { k, rows, distances } = await index.nearest(takeDescriptors(this.bytes, batch), NEIGHBOURS + 1);
        batch.forEach((image, i) => {
          // An anchor finds itself first.
          const start = i * k + +(distances[i * k] === 0);
          blend(descriptorRow(this.bytes, image), anchors, rows.subarray(start, start + NEIGHBOURS));
          this.states[image] = SMOOTHED;
        });
        yield;
      }
    } finally {
      index.release();
    }
  }

  take(images: ArrayLike<number>): Matrix {
    const taken = toMatrix(takeDescriptors(this.bytes, images));
    for (let at = 0, { values } = taken; at < values.length; at++) values[at] /= BYTE_STEPS;
    return taken;
  }
}

function blend(own: Int8Array, { columns, values }: Descriptors, neighbours: Int32Array): void {
  const count = neighbours.includes(-1) ? neighbours.indexOf(-1) : neighbours.length;
  for (let j = 0; count > 0 && j < columns; j++) {
    let total = 0;
    for (let n = 0; n < count; n++) total += values[neighbours[n] * columns + j];
    own[j] = toByte(OWN_WEIGHT * own[j] + (NEIGHBOURS_WEIGHT * total) / count);
  }
}
