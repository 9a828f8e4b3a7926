import { InferenceSession, Tensor } from 'onnxruntime-web/webgpu';
import type { Size } from '../math/box.ts';
import { matrix, row, transpose, type Matrix } from '../math/matrix.ts';

export type Provider = 'webgpu' | 'wasm';

export interface Network {
  /** For each view (three normalised planes of `side` by `side`), the channel means of the stages, joined. */
  means(views: readonly Float32Array[], side: number, stages: readonly number[]): Promise<Matrix>;
  /** One view's map at each stage: a row of channels for each position, and how many positions go across. */
  maps(view: Float32Array, size: Size, stages: readonly number[]): Promise<{ map: Matrix; across: number }[]>;
  release(): Promise<void>;
}

export async function openNetwork(model: Uint8Array, provider: Provider): Promise<Network> {
  const session = await InferenceSession.create(model, { executionProviders: [provider], logSeverityLevel: 3 });
  return {
    async means(views, side, stages) {
      const input = new Float32Array(views.length * 3 * side * side);
      views.forEach((view, index) => input.set(view, index * view.length));
      const names = stages.map((stage) => `mean${stage}`);
      const outputs = await session.run({ image: new Tensor(input, [views.length, 3, side, side]) }, names);

      const parts = names.map((name) => outputs[name]);
      const columns = parts.reduce((sum, { dims }) => sum + dims[1], 0);
      const means = matrix(views.length, columns);
      let start = 0;
      for (const { dims, data } of parts) {
        const part = matrix(views.length, dims[1], data as Float32Array<ArrayBuffer>);
        for (let view = 0; view < views.length; view++) row(means, view).set(row(part, view), start);
        start += part.columns;
      }
      return means;
    },
    async maps(view, { width, height }, stages) {
      const names = stages.map((stage) => `stage${stage}`);
      const outputs = await session.run({ image: new Tensor(view, [1, 3, height, width]) }, names);
      return names.map((name) => {
        const { dims, data } = outputs[name];
        return {
          map: transpose(matrix(dims[1], dims[2] * dims[3], data as Float32Array<ArrayBuffer>)),
          across: dims[3],
        };
      });
    },
    release: () => session.release(),
  };
}
