import type { Size } from '../math/box.ts';
import { joinColumns, matrix, transpose, type Matrix } from '../math/matrix.ts';
import { openSession, type Provider } from './runtime.ts';

export interface Network {
  /** For each view (three normalised planes of `side` by `side`), the values of those outputs, joined. */
  means(views: readonly Float32Array[], side: number, outputs: string[]): Promise<Matrix>;
  /** One view's map at each output: a row of channels for each position, and how many positions go across. */
  maps(view: Float32Array, size: Size, outputs: string[]): Promise<{ map: Matrix; across: number }[]>;
  release(): Promise<void>;
}

/** A network that gives only its maps' means. */
export type Averager = Pick<Network, 'means' | 'release'>;

/** For the networks that `models/` builds. */
export async function openNetwork(model: Uint8Array, provider: Provider): Promise<Network> {
  const { session, Tensor } = await openSession(model, provider);
  return {
    async means(views, side, names) {
      const input = new Float32Array(views.length * 3 * side * side);
      views.forEach((view, index) => input.set(view, index * view.length));
      const outputs = await session.run({ image: new Tensor(input, [views.length, 3, side, side]) }, names);
      return joinColumns(
        names.map((name) =>
          matrix(views.length, outputs[name].dims[1], outputs[name].data as Float32Array<ArrayBuffer>),
        ),
      );
    },
    async maps(view, { width, height }, names) {
      const outputs = await session.run({ image: new Tensor(view, [1, 3, height, width]) }, names);
      return names.map((name) => {
        const { dims, data } = outputs[name];
        return {
          map: transpose(matrix(dims[1], data.length / dims[1], data as Float32Array<ArrayBuffer>)),
          across: dims[3],
        };
      });
    },
    release: () => session.release(),
  };
}
