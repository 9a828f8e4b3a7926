import { Graph } from '../src/training/graph.ts';

/** A tiny model of the kind that people bring: a fixed batch of one, and a map of block means for output. */
export function poolingModel(side, { channelsLast = false, inputs = {} } = {}) {
  const graph = new Graph();
  const planes = channelsLast ? graph.node('Transpose', ['pixels'], { perm: [0, 3, 1, 2] }) : 'pixels';
  const block = [side / 4, side / 4];
  graph.node('Flatten', [graph.node('AveragePool', [planes], { kernel_shape: block, strides: block })], {}, 'vector');
  const pixels = channelsLast ? [1, side, side, 3] : [1, 3, side, side];
  return graph.encode('pooling', { pixels, ...inputs }, { vector: [1, 48] });
}
