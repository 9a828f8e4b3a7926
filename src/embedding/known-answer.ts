import type { Network } from './network.ts';

export const PROBE_SIDE = 96;

/** The first channel means of each stage for the probe, as torchvision computes them. */
const EXPECTED: Record<number, number[]> = {
  1: [1.93723, 5.60638, 2.19141, 1.7681, 1.30444, 4.03312, 0.03412, 1.95992],
  2: [1.22371, 0.24688, 0.42411, 0.32017, 0.16077, 0.06636, 1.51224, 0.04139],
  3: [0.00034, 0.60072, 1.65642, 1.88817, 0.08309, 3.2398, 0.06169, 0.83794],
  4: [0.2283, 0.29003, 0.0, 0.0, 0.0, 0.31395, 0.0, 0.22662],
};

export function probe(): Float32Array {
  return Float32Array.from({ length: 3 * PROBE_SIDE ** 2 }, (_, i) => {
    const x = i % PROBE_SIDE;
    const y = Math.floor(i / PROBE_SIDE) % PROBE_SIDE;
    const channel = Math.floor(i / PROBE_SIDE ** 2);
    return Math.sin(0.11 * x + 0.07 * y * (channel + 1));
  });
}

/** Some GPU drivers give wrong vectors without any error, and so does a damaged model file. */
export async function givesKnownAnswer(network: Network, stage: number): Promise<boolean> {
  const { values } = await network.means([probe()], PROBE_SIDE, [stage]);
  return EXPECTED[stage].every((expected, channel) => Math.abs(values[channel] - expected) < 2e-3);
}
