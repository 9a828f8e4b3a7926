import type { Matrix } from '../../math/matrix.ts';
import { slabs } from '../../math/slabs.ts';

/** Rows on the device, laid out as in shaders/chunk.wgsl. */
export interface Chunk {
  readonly first: number;
  readonly rows: number;
  readonly buffer: GPUBuffer;
}

export const CHUNK_HEADER_BYTES = 12;

/** Owns buffers on a device, and frees them together. */
export class Buffers {
  readonly #device: GPUDevice;
  readonly #owned: GPUBuffer[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** This many zero bytes. */
  create(size: number, usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST): GPUBuffer {
    const buffer = this.#device.createBuffer({ size, usage });
    this.#owned.push(buffer);
    return buffer;
  }

  /** Some whole numbers, and then the values. */
  fill(header: number[], values: ArrayBufferView<ArrayBuffer>): GPUBuffer {
    const buffer = this.create(4 * header.length + values.byteLength);
    this.#device.queue.writeBuffer(buffer, 0, Uint32Array.from(header));
    this.#device.queue.writeBuffer(buffer, 4 * header.length, values);
    return buffer;
  }

  upload(source: Matrix, chunkRows: number): Chunk[] {
    return slabs(source, chunkRows).map(({ first, rows, columns, values }) => ({
      first,
      rows,
      buffer: this.fill([rows, columns, first], values),
    }));
  }

  free(): void {
    for (const buffer of this.#owned.splice(0)) buffer.destroy();
  }
}
