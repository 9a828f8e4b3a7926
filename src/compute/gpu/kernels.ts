import pLimit from 'p-limit';
import assign from '../../../shaders/assign.wgsl?raw';
import bytes from '../../../shaders/bytes.wgsl?raw';
import chunk from '../../../shaders/chunk.wgsl?raw';
import measure from '../../../shaders/measure.wgsl?raw';
import moveCentroids from '../../../shaders/move-centroids.wgsl?raw';
import multiply from '../../../shaders/multiply.wgsl?raw';
import neighbours from '../../../shaders/neighbours.wgsl?raw';
import nearestDescriptor from '../../../shaders/nearest-descriptor.wgsl?raw';
import nearestPoints from '../../../shaders/nearest-points.wgsl?raw';
import topK from '../../../shaders/top-k.wgsl?raw';
import sumMembers from '../../../shaders/sum-members.wgsl?raw';
import tile from '../../../shaders/tile.wgsl?raw';
import type { Buffers } from './buffers.ts';

const SOURCES = {
  assign: chunk + tile + assign,
  multiply: chunk + tile + multiply,
  measure: chunk + measure,
  sumMembers: chunk + sumMembers,
  moveCentroids: chunk + moveCentroids,
  nearestPoints: chunk + tile + nearestPoints,
  neighbours: bytes + topK + neighbours,
  nearestDescriptor: bytes + nearestDescriptor,
};
const ERROR_FILTERS = ['validation', 'out-of-memory', 'internal'] as const;
/** The system resets a GPU that one submission keeps busy. This many take a weak laptop a tenth of a second. */
export const MOST_TERMS = 2 ** 32;
/** A long queue would hold up the page's own drawing, so it drains after this many submissions. */
const MOST_QUEUED = 16;

/** Every kernel gives a workgroup 64 rows, or 64 columns. */
export const workgroups = (size: number) => Math.ceil(size / 64);

/** Runs the WGSL kernels on one device. */
export class Kernels {
  readonly #device: GPUDevice;
  readonly #pipelines: Partial<Record<keyof typeof SOURCES, GPUComputePipeline>> = {};
  // Error scopes are one stack for the whole device, so operations take turns.
  readonly #inTurn = pLimit(1);
  #encoder?: GPUCommandEncoder;
  #terms = 0;
  #submitted = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** Rejects if the device reports an error during `work`, where WebGPU itself would carry on with zeros. */
  operation<T>(work: () => T | Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      for (const filter of ERROR_FILTERS) this.#device.pushErrorScope(filter);
      // The scopes must be popped even if `work` throws, so a throw is turned into a rejection.
      const attempt = async () => work();
      const [outcome] = await Promise.allSettled([attempt()]);
      // Whatever is still recorded, nobody reads.
      this.#encoder = undefined;
      this.#terms = 0;
      const errors = await Promise.all(ERROR_FILTERS.map(() => this.#device.popErrorScope()));
      const error = errors.find(Boolean);
      if (!error && outcome.status === 'fulfilled') return outcome.value;
      const cause: unknown = error ?? (outcome as PromiseRejectedResult).reason;
      throw new Error(`The graphics card failed (${(cause as Error).message}). Try again, or else reload the page.`, {
        cause,
      });
    });
  }

  #pipelineOf(name: keyof typeof SOURCES): GPUComputePipeline {
    this.#pipelines[name] ??= this.#device.createComputePipeline({
      label: name,
      layout: 'auto',
      compute: { module: this.#device.createShaderModule({ label: name, code: SOURCES[name] }) },
    });
    return this.#pipelines[name];
  }

  get #recording(): GPUCommandEncoder {
    this.#encoder ??= this.#device.createCommandEncoder();
    return this.#encoder;
  }

  #submit(): void {
    if (!this.#encoder) return;
    this.#device.queue.submit([this.#encoder.finish()]);
    this.#encoder = undefined;
    this.#terms = 0;
    this.#submitted++;
  }

  /** Records a dispatch that sums about that many terms. Dispatches share a submission for as long as they fit. */
  async run(
    name: keyof typeof SOURCES,
    bindings: GPUBuffer[],
    terms: number,
    size: [number, number?, number?],
  ): Promise<void> {
    const device = this.#device;
    if (this.#terms + terms > MOST_TERMS) {
      this.#submit();
      if (this.#submitted % MOST_QUEUED === 0) await device.queue.onSubmittedWorkDone();
    }
    const pipeline = this.#pipelineOf(name);
    const entries = bindings.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const pass = this.#recording.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(...size);
    pass.end();
    this.#terms += terms;
  }

  clear(...buffers: GPUBuffer[]): void {
    for (const buffer of buffers) this.#recording.clearBuffer(buffer);
  }

  /** Keeps those bytes as they will be at this point, without waiting. The function that it returns fetches them. */
  keep(scratch: Buffers, source: GPUBuffer, start = 0, end = source.size): () => Promise<ArrayBuffer> {
    const staging = scratch.create(end - start, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    this.#recording.copyBufferToBuffer(source, start, staging, 0, staging.size);
    return async () => {
      this.#submit();
      await staging.mapAsync(GPUMapMode.READ);
      return staging.getMappedRange().slice(0);
    };
  }
}

/** All at once, so that the page waits for the device only once. */
export const fetchAll = (kept: (() => Promise<ArrayBuffer>)[]) => Promise.all(kept.map((fetchOne) => fetchOne()));
