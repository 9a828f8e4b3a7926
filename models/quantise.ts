import type { Tensor } from '../src/training/graph.ts';

/** Quantises weights to signed bytes, with a scale for each output. Outputs lie along the first axis. */
export function quantiseWeights({ shape: [outputs], values }: Tensor) {
  const perOutput = values.length / outputs;
  const scales = Float32Array.from({ length: outputs }, (_, output) => {
    const largest = values
      .subarray(output * perOutput, (output + 1) * perOutput)
      .reduce((most, w) => Math.max(most, Math.abs(w)), 0);
    // A dead channel still needs a scale at which its bias fits.
    return Math.max(largest, 1e-4) / 127;
  });
  const quantised = Int8Array.from(values, (weight, at) => Math.round(weight / scales[Math.floor(at / perOutput)]));
  return { scales, quantised };
}
