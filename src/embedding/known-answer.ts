import type { Size } from '../math/box.ts';
import type { Averager, Network } from './network.ts';

const square = (side: number): Size => ({ width: side, height: side });

/** For each output, the probe's size and its first values, as torchvision and transformers compute them. */
const EXPECTED: Record<string, [Size, number[]]> = {
  mean1: [square(96), [1.93723, 5.60638, 2.19141, 1.7681, 1.30444, 4.03312, 0.03412, 1.95992]],
  mean2: [square(96), [1.22371, 0.24688, 0.42411, 0.32017, 0.16077, 0.06636, 1.51224, 0.04139]],
  mean3: [square(96), [0.00034, 0.60072, 1.65642, 1.88817, 0.08309, 3.2398, 0.06169, 0.83794]],
  mean4: [square(96), [0.2283, 0.29003, 0.0, 0.0, 0.0, 0.31395, 0.0, 0.22662]],
  // The finder's networks. These two are from native ONNX Runtime.
  finder12: [{ width: 224, height: 126 }, [-0.37, 1.03, 0.47, -2.19, 0.55, -0.87, -1.59, 1.51]],
  finder2: [{ width: 224, height: 126 }, [0.6423, -3.5409, -0.18302, -0.70517, 0.69039, 0.28543, 0.7775, 2.76626]],
  summary12: [square(168), [-1.06166, 0.9177, 0.11431, -2.24828, 0.02563, -0.30497, -2.11116, 1.73569]],
};

export function probe(width: number, height = width): Float32Array<ArrayBuffer> {
  return Float32Array.from({ length: 3 * width * height }, (_, i) => {
    const x = i % width;
    const y = Math.floor(i / width) % height;
    const channel = Math.floor(i / (width * height));
    return Math.sin(0.11 * x + 0.07 * y * (channel + 1));
  });
}

/** How far off a value may be, by the numbers that the network computes in. */
const TOLERANCES = { floats: 2e-3, halves: 0.05, integers: 0.5 };

export type Precision = keyof typeof TOLERANCES;

function isKnown(values: Float32Array, output: string, precision: Precision): boolean {
  return EXPECTED[output][1].every((value, at) => Math.abs(values[at] - value) < TOLERANCES[precision]);
}

/** Some GPU drivers give wrong vectors without any error, and so does a damaged model file. */
export async function givesKnownAnswer(
  network: Network,
  output: string,
  precision: Precision = 'floats',
): Promise<boolean> {
  const [size] = EXPECTED[output];
  const [{ map }] = await network.maps(probe(size.width, size.height), size, [output]);
  return isKnown(map.values, output, precision);
}

/** The same, for a network on the integer kernels. */
export async function givesKnownMeans(network: Averager, output: string): Promise<boolean> {
  const [{ width }] = EXPECTED[output];
  return isKnown((await network.means([probe(width)], width, [output])).values, output, 'integers');
}
