import type { Tensor } from 'onnxruntime-web/webgpu';
import { matrix, meanRow, stackRows, transpose, type Matrix } from '../math/matrix.ts';
import { probe } from './known-answer.ts';
import type { Network } from './network.ts';
import { openSession, type Provider } from './runtime.ts';

const MOST_VALUES = 4096;

/** One vector from any output: a vector as it is, the first of a sequence of tokens, or a map's mean by channel. */
function pool({ dims, data }: Tensor, channelsLast: boolean): Matrix {
  const values = data as Float32Array<ArrayBuffer>;
  if (dims.length < 4) return matrix(1, dims.at(-1)!, values.slice(0, dims.at(-1)));
  const map = channelsLast
    ? matrix(dims[1] * dims[2], dims[3], values)
    : transpose(matrix(dims[1], dims[2] * dims[3], values));
  return matrix(1, map.columns, meanRow(map));
}

/** A person's own ONNX file, tried on two images so that what is wrong with it shows at once. */
export async function openOwnNetwork(
  model: Uint8Array,
  provider: Provider,
  side: number,
): Promise<Pick<Network, 'means'>> {
  const { session, Tensor } = await openSession(model, provider).catch((cause: Error) => {
    throw new Error(`it is not a whole ONNX model that ONNX Runtime Web can load (${cause.message})`, { cause });
  });
  const [input, ...others] = session.inputMetadata;
  if (others.length > 0) throw new Error(`it takes ${others.length + 1} inputs, and Baleen gives only an image`);
  if (!input?.isTensor || input.type !== 'float32' || input.shape.length !== 4)
    throw new Error('its input is not a batch of float32 images');
  const channelsLast = [1, 3].includes(input.shape[3] as number);
  const [channels, ...sides] = channelsLast ? [input.shape[3], ...input.shape.slice(1, 3)] : input.shape.slice(1);
  if (sides.some((fixed) => typeof fixed === 'number' && fixed !== side))
    throw new Error(`it takes images of ${sides.join(' × ')} pixels, not ${side} × ${side}`);
  const output = session.outputMetadata.find((output) => output.isTensor && output.type === 'float32');
  if (!output) throw new Error('none of its outputs is float32');

  function tensorOf(view: Float32Array): Tensor {
    const planes = matrix(3, side * side, view.slice());
    let { values } = planes;
    if (channels === 1) values = meanRow(planes);
    else if (channelsLast) values = transpose(planes).values;
    const depth = values.length / side ** 2;
    return new Tensor(values, channelsLast ? [1, side, side, depth] : [1, depth, side, side]);
  }

  // One at a time, since many exported models fix the batch size.
  async function means(views: readonly Float32Array[]): Promise<Matrix> {
    const rows = [];
    for (const view of views) {
      const outputs = await session.run({ [input.name]: tensorOf(view) }, [output!.name]);
      rows.push(pool(outputs[output!.name], channelsLast));
    }
    return stackRows(rows);
  }

  const { columns, values } = await means([probe(side), probe(side).fill(0.5)]);
  if (columns < 2 || columns > MOST_VALUES)
    throw new Error(`it gives ${columns} values an image, not 2 to ${MOST_VALUES}`);
  if (!values.every(Number.isFinite)) throw new Error('it gives values that are not numbers');
  if (values.every((value, at) => value === values[at % columns]))
    throw new Error('it gives every image the same values');
  return { means };
}
