import { memoize } from 'es-toolkit';
import { sizeOf, type Box } from '../math/box.ts';
import type { Plane, Simd } from '../math/simd.ts';
import { siftFeatures, type Features, type SiftOptions } from './features.ts';
import { guessPigment } from './pigment.ts';
import { posedPlane, posesOf, turnedBox, turnedPlane } from './poses.ts';
import { describeEdge, traceEdge } from './trailing-edge.ts';

/** Draws a box of one photo at the working size. `colours` is its red, green and blue planes, one after another. */
export type Drawer = (box: Box) => { grey: Plane; colours: Float32Array };

/**
 * A crop's SIFT features. A masked fluke's round features, which every run extracts, also carry its trailing edge, a
 * guess at its pigment class, and its other poses.
 */
export function cropFeatures(simd: Simd, draw: Drawer, box: Box, options: SiftOptions): Features {
  const { mask, fluke, regions, findsPoses } = options;
  const drawn = memoize((turns: number) => draw(turnedBox(box, turns)));
  const { grey } = drawn(0);
  const features = siftFeatures(simd, grey, options);
  if (!mask || !fluke || regions !== 'round') return features;

  const trace = memoize((turns: number) =>
    traceEdge(simd, drawn(turns).grey, drawn(turns).colours, turnedPlane(mask, turns)),
  );
  const poses = findsPoses ? posesOf(simd, mask, sizeOf(box), grey, trace) : [];
  const posed = poses.map((pose) => {
    const image = posedPlane(drawn(pose.turns).grey, pose);
    const posedMask = posedPlane(turnedPlane(mask, pose.turns), pose, -1);
    const { frames, descriptors } = siftFeatures(simd, image, { ...options, mask: posedMask });
    return { pose, frames, descriptors };
  });
  return { ...features, edge: describeEdge(simd, trace(0)), pigment: guessPigment(grey, mask), posed };
}
