import { InferenceSession, Tensor } from 'onnxruntime-web/webgpu';
import { matrix, row, type Matrix } from '../math/matrix.ts';

export type Provider = 'webgpu' | 'wasm';

export interface Network {
  /** For each view (three normalised planes of `side` by `side`), the channel means of the stages, joined. */
  means(views: readonly Float32Array[], side: number, stages: readonly number[]): Promise<Matrix>;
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
    release: () => session.release(),
  };
}
