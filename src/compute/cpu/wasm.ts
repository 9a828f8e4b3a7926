import { plain, relaxed } from '../../../shaders/cpu/kernels.ts?assemblyscript';

/** How many rows the kernels interleave together. */
export const BLOCK = 8;

/** Every argument is an address or a count: see shaders/cpu. */
type Kernel = (...parameters: number[]) => number;
type Points = 'interleave' | 'assign' | 'measure' | 'sumMembers' | 'multiply' | 'nearestPoints';
type Search =
  'interleaveDescriptors' | 'startQueries' | 'emptyReservoirs' | 'sortReservoirs' | 'searchCell' | 'sortHeaps';
type Pictures =
  'blur' | 'hessian' | 'maxima' | 'samplePatch' | 'gradients' | 'vote' | 'shrink' | 'resample' | 'bestPath';

type Maps = 'wordValues' | 'quantiseMap' | 'convolve' | 'addMaps' | 'rectify' | 'maxPool' | 'averagePool';

interface Exports extends Record<
  Points | Search | Pictures | Maps | 'alignEdges' | 'consensus' | 'nearestCodes' | 'free',
  Kernel
> {
  memory: WebAssembly.Memory;
  allocate(bytes: number): number;
}

/** Not every browser has relaxed SIMD. */
const bytes = WebAssembly.validate(relaxed) ? relaxed : plain;

/** One instance for each thread that imports this file. */
export const wasm = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as unknown as Exports;

/** Owns blocks of the kernels' memory, and frees them together. */
export class Arena {
  readonly #addresses: number[] = [];

  /** The address of this many zero bytes. */
  allocate(bytes: number): number {
    try {
      // Addresses past 2 GiB arrive as negative numbers.
      const address = wasm.allocate(bytes) >>> 0;
      this.#addresses.push(address);
      return address;
    } catch (cause) {
      throw new Error('There is not enough memory for this many images. Close other tabs and try again.', { cause });
    }
  }

  copy(values: ArrayBufferView): number {
    const address = this.allocate(values.byteLength);
    view(Uint8Array, address, values.byteLength).set(
      new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    );
    return address;
  }

  free(): void {
    for (const address of this.#addresses.splice(0)) wasm.free(address);
  }
}

export function withArena<T>(work: (arena: Arena) => T): T {
  const arena = new Arena();
  try {
    return work(arena);
  } finally {
    arena.free();
  }
}

/** Valid only until the next allocation, which may move the memory. */
export function view<T>(
  Type: new (buffer: ArrayBuffer, address: number, length: number) => T,
  address: number,
  length: number,
): T {
  return new Type(wasm.memory.buffer, address, length);
}
