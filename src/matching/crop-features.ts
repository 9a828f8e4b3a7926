import type { Plane, Simd } from '../math/simd.ts';
import { siftFeatures, type Features, type SiftOptions } from './features.ts';
import { guessPigment } from './pigment.ts';
import { describeEdge, traceEdge } from './trailing-edge.ts';

/**
 * A crop's SIFT features. A masked fluke's round features, which every run extracts, also carry its trailing edge and a
 * guess at its pigment class. `colours` is the crop's red, green and blue planes, one after another.
 */
export function cropFeatures(simd: Simd, grey: Plane, colours: Float32Array, options: SiftOptions): Features {
  const { mask, fluke, regions } = options;
  const features = siftFeatures(simd, grey, options);
  if (!mask || !fluke || regions !== 'round') return features;
  const edge = describeEdge(simd, traceEdge(simd, grey, colours, mask));
  return { ...features, edge, pigment: guessPigment(grey, mask) };
}
