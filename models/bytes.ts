import type { Tensor } from './weights.ts';

/** Weights as signed bytes, with a scale for each output, which is the first axis. */
export function toBytes({ shape: [outputs], values }: Tensor) {
  const each = values.length / outputs;
  const scales = Float32Array.from({ length: outputs }, (_, output) => {
    const largest = values
      .subarray(output * each, (output + 1) * each)
      .reduce((most, w) => Math.max(most, Math.abs(w)), 0);
    // A dead channel still needs a scale at which its bias fits.
    return Math.max(largest, 1e-4) / 127;
  });
  return { scales, bytes: Int8Array.from(values, (w, at) => Math.round(w / scales[Math.floor(at / each)])) };
}
