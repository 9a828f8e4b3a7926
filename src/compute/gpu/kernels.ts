import pLimit from 'p-limit';
import assign from '../../../shaders/assign.wgsl?raw';
import chunk from '../../../shaders/chunk.wgsl?raw';
import measure from '../../../shaders/measure.wgsl?raw';
import moveCentroids from '../../../shaders/move-centroids.wgsl?raw';
import multiply from '../../../shaders/multiply.wgsl?raw';
import neighbours from '../../../shaders/neighbours.wgsl?raw';
import nearestPoints from '../../../shaders/nearest-points.wgsl?raw';
import topK from '../../../shaders/top-k.wgsl?raw';
import sumMembers from '../../../shaders/sum-members.wgsl?raw';
import tile from '../../../shaders/tile.wgsl?raw';

const SOURCES = {
  assign: tile + assign,
  multiply: tile + multiply,
  measure,
  sumMembers,
  moveCentroids,
  neighbours: topK + neighbours,
  nearestPoints: tile + nearestPoints,
};
const ERROR_FILTERS = ['validation', 'out-of-memory', 'internal'] as const;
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
      compute: { module: this.#device.createShaderModule({ label: name, code: chunk + SOURCES[name] }) },
    });
    return this.#pipelines[name];
  }

  /** One dispatch in a submission of its own, since the system resets a GPU that one submission keeps busy. */
  async run(name: keyof typeof SOURCES, bindings: GPUBuffer[], ...size: [number, number?, number?]): Promise<void> {
    const device = this.#device;
    const pipeline = this.#pipelineOf(name);
    const entries = bindings.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(...size);
    pass.end();
    device.queue.submit([encoder.finish()]);
    this.#submitted++;
    if (this.#submitted % MOST_QUEUED === 0) await device.queue.onSubmittedWorkDone();
  }
}
