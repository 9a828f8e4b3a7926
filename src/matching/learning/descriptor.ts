import { range } from 'd3-array';
import { normalise, row, type Matrix } from '../../math/matrix.ts';
import { descriptors, toByte, toMatrix, type Descriptors } from '../../math/neighbours.ts';
import type { Simd } from '../../math/simd.ts';
import { FRAME } from '../features.ts';
import type { Preset } from '../presets.ts';
import { BYTE_SCALE } from '../sift.ts';

/** A small network that describes a keypoint's patch, in place of RootSIFT. It was trained on one collection. */
export interface LearnedDescriptor {
  /** Of its ONNX file. */
  hash: string;
  preset: Preset;
  /** Whether that collection's animals were all the same way up, so that patches are not turned. */
  isUpright: boolean;
  /** How many pairs of photos it learned from. */
  pairs: number;
}

/** One that is not in use yet: it came from a file, or has won its test and is being searched with. */
export type OfferedDescriptor = LearnedDescriptor & { isTested?: boolean };

export interface DescriptorFile {
  descriptor: LearnedDescriptor;
  network: Blob;
}

/** For marks that it never trained on: the share that find their twin among all the others, with it and with its rival. */
export interface DescriptorTest {
  marks: number;
  learned: number;
  before: number;
}

/** Two hundredths are about twice what chance moves the share by. */
export const wins = ({ learned, before }: DescriptorTest): boolean => learned > before + 0.02;

/** To the length of RootSIFT's descriptors, so that the same reduction and scores fit both. */
export function quantiseDescriptors(vectors: Matrix): Descriptors {
  const quantised = descriptors(vectors.rows, vectors.columns);
  for (let i = 0; i < vectors.rows; i++) normalise(row(vectors, i));
  for (let at = 0; at < vectors.values.length; at++) quantised.values[at] = toByte(BYTE_SCALE * vectors.values[at]);
  return quantised;
}

/** The same keypoints with no turn. */
export function uprightFrames(frames: Float32Array): Float32Array<ArrayBuffer> {
  const upright = new Float32Array(frames);
  for (let at = 0; at < frames.length; at += FRAME)
    upright.set([Math.hypot(frames[at + 2], frames[at + 3]), 0], at + 2);
  return upright;
}

/** The share of the first rows that are more like the second row of their own number than like any other. */
export function shareFound(simd: Simd, firsts: Descriptors, seconds: Descriptors): number {
  const [queries, keys] = [firsts, seconds].map(toMatrix);
  for (const vectors of [queries, keys]) for (let i = 0; i < vectors.rows; i++) normalise(row(vectors, i));
  const likeness = simd.multiply(queries, keys);
  const isFound = (i: number) => row(likeness, i).every((other, j, own) => j === i || other < own[i]);
  return range(firsts.rows).filter(isFound).length / firsts.rows;
}
