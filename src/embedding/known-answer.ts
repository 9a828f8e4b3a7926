import type { Network } from './network.ts';

/** For each output, the probe's side and its first values, as torchvision and transformers compute them. */
const EXPECTED: Record<string, [side: number, values: number[]]> = {
  mean1: [96, [1.93723, 5.60638, 2.19141, 1.7681, 1.30444, 4.03312, 0.03412, 1.95992]],
  mean2: [96, [1.22371, 0.24688, 0.42411, 0.32017, 0.16077, 0.06636, 1.51224, 0.04139]],
  mean3: [96, [0.00034, 0.60072, 1.65642, 1.88817, 0.08309, 3.2398, 0.06169, 0.83794]],
  mean4: [96, [0.2283, 0.29003, 0.0, 0.0, 0.0, 0.31395, 0.0, 0.22662]],
  // The same blocks, cut short. This one is from native ONNX Runtime.
  summary2: [168, [0.68039, -3.55569, -0.19685, -0.70998, 0.73303, 0.31876, 0.77894, 2.55917]],
  summary12: [168, [-1.06166, 0.9177, 0.11431, -2.24828, 0.02563, -0.30497, -2.11116, 1.73569]],
};

export function probe(side: number): Float32Array<ArrayBuffer> {
  return Float32Array.from({ length: 3 * side ** 2 }, (_, i) => {
    const x = i % side;
    const y = Math.floor(i / side) % side;
    const channel = Math.floor(i / side ** 2);
    return Math.sin(0.11 * x + 0.07 * y * (channel + 1));
  });
}

/** Some GPU drivers give wrong vectors without any error, and so does a damaged model file. */
export async function givesKnownAnswer(network: Network, output: string): Promise<boolean> {
  const [side, expected] = EXPECTED[output];
  const { values } = await network.means([probe(side)], side, [output]);
  return expected.every((value, at) => Math.abs(values[at] - value) < 2e-3);
}
