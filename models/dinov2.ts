import { matrix, transpose } from '../src/math/matrix.ts';
import { PATCHES as finderGrid } from '../src/matching/locating.ts';
import { quantiseWeights } from './quantise.ts';
import { Graph } from '../src/training/graph.ts';
import type { Weights } from './weights.ts';

const WIDTH = 384;
const HEADS = 6;
const PATCH = 14;
const TRAINED_GRID = 37;

/**
 * DINOv2-small (Oquab et al. 2023) cut after `blocks` blocks, for images whose sides are multiples of 14. It gives
 * `summary<blocks>`, which is token 0; `patches`, a map of the other tokens; and token 0's last `attention` to them.
 * With `quantised`, the linear layers multiply in integers, and each input is quantised over its own range. Only the
 * finder uses those networks. They call token 0 `finder<blocks>` and take only the finder's image size, so that the
 * runtime resizes the position embeddings just once.
 */
export function dinov2(weights: Weights, blocks: number, quantised: boolean): Uint8Array {
  const graph = new Graph();
  const summary = `${quantised ? 'finder' : 'summary'}${blocks}`;
  const stored = (name: string) => graph.constant(weights(name));
  const scalar = (value: number) => graph.constant({ shape: [], values: Float32Array.of(value) });
  const reshape = (input: string, ...shape: number[]) => graph.node('Reshape', [input, graph.integers(shape)]);
  const permute = (input: string, ...perm: number[]) => graph.node('Transpose', [input], { perm });
  const slice = (input: string, axis: number, start: number, end: number) =>
    graph.node('Slice', [input, ...[start, end, axis].map((value) => graph.integers([value]))]);
  const norm = (input: string, name: string) =>
    graph.node('LayerNormalization', [input, stored(`${name}.weight`), stored(`${name}.bias`)], { epsilon: 1e-6 });

  /** `gain` scales each output, which folds a layer scale or the attention's divisor into the weights. */
  function linear(input: string, name: string, gain: (output: number) => number = () => 1): string {
    const { shape, values } = weights(`${name}.weight`);
    const [outputs, inputs] = shape;
    const gained = values.map((value, at) => value * gain(Math.floor(at / inputs)));
    const bias = weights(`${name}.bias`).values.map((value, output) => value * gain(output));
    const transposed = (rows: ArrayLike<number>) => transpose(matrix(outputs, inputs, Float32Array.from(rows))).values;

    function multiplyQuantised(): string {
      const { scales, quantised } = quantiseWeights({ shape, values: gained });
      const [levels, inputScale, zeroPoint] = graph.fork('DynamicQuantizeLinear', [input], 3);
      const kernel = graph.constant({ shape: [inputs, outputs], values: Int8Array.from(transposed(quantised)) });
      const sums = graph.node('Cast', [graph.node('MatMulInteger', [levels, kernel, zeroPoint])], { to: 1 });
      const scale = graph.node('Mul', [inputScale, graph.constant({ shape: [outputs], values: scales })]);
      return graph.node('Mul', [sums, scale]);
    }

    const product = quantised
      ? multiplyQuantised()
      : graph.node('MatMul', [input, graph.constant({ shape: [inputs, outputs], values: transposed(gained) })]);
    return graph.node('Add', [product, graph.constant({ shape: [outputs], values: bias })]);
  }

  /** The attention weights of the latest block. */
  let attention = '';
  function attend(input: string, name: string): string {
    const heads = (part: string, gain?: () => number) =>
      reshape(linear(input, `${name}.${part}`, gain), 0, 0, HEADS, WIDTH / HEADS);
    const queries = heads('query', () => (WIDTH / HEADS) ** -0.5);
    const logits = graph.node('MatMul', [permute(queries, 0, 2, 1, 3), permute(heads('key'), 0, 2, 3, 1)]);
    attention = graph.node('Softmax', [logits]);
    const mixed = graph.node('MatMul', [attention, permute(heads('value'), 0, 2, 1, 3)]);
    return reshape(permute(mixed, 0, 2, 1, 3), 0, 0, WIDTH);
  }

  function gelu(input: string): string {
    const gate = graph.node('Add', [graph.node('Erf', [graph.node('Div', [input, scalar(Math.SQRT2)])]), scalar(1)]);
    return graph.node('Mul', [graph.node('Mul', [input, gate]), scalar(0.5)]);
  }

  const projection = ['weight', 'bias'].map((part) => stored(`embeddings.patch_embeddings.projection.${part}`));
  const grid = graph.node('Conv', ['image', ...projection], { kernel_shape: [PATCH, PATCH], strides: [PATCH, PATCH] });
  const gridShape = graph.node('Shape', [grid]);
  const positions = weights('embeddings.position_embeddings').values;
  const trained = graph.constant({
    shape: [1, WIDTH, TRAINED_GRID, TRAINED_GRID],
    values: transpose(matrix(TRAINED_GRID ** 2, WIDTH, positions.slice(WIDTH))).values,
  });
  const sizes = quantised
    ? graph.integers([1, WIDTH, finderGrid.height, finderGrid.width])
    : graph.node('Concat', [graph.integers([1]), slice(gridShape, 0, 1, 4)], { axis: 0 });
  const placed = graph.node('Add', [grid, graph.node('Resize', [trained, '', '', sizes], { mode: 'cubic' })]);
  const classToken = weights('embeddings.cls_token').values.map((value, j) => value + positions[j]);
  const classTokens = graph.node('Expand', [
    graph.constant({ shape: [1, 1, WIDTH], values: classToken }),
    graph.node('Concat', [slice(gridShape, 0, 0, 1), graph.integers([1, WIDTH])], { axis: 0 }),
  ]);

  let tokens = graph.node('Concat', [classTokens, permute(reshape(placed, 0, 0, -1), 0, 2, 1)], { axis: 1 });
  for (let block = 0; block < blocks; block++) {
    const name = `encoder.layer.${block}`;
    const [scale1, scale2] = [1, 2].map((half) => weights(`${name}.layer_scale${half}.lambda1`).values);
    const attended = attend(norm(tokens, `${name}.norm1`), `${name}.attention.attention`);
    tokens = graph.node('Add', [tokens, linear(attended, `${name}.attention.output.dense`, (j) => scale1[j])]);
    const widened = gelu(linear(norm(tokens, `${name}.norm2`), `${name}.mlp.fc1`));
    tokens = graph.node('Add', [tokens, linear(widened, `${name}.mlp.fc2`, (j) => scale2[j])]);
  }

  tokens = norm(tokens, 'layernorm');
  graph.node('Flatten', [slice(tokens, 1, 0, 1)], {}, summary);
  const attended = graph.node('ReduceMean', [slice(slice(attention, 2, 0, 1), 3, 1, 2 ** 31)], { axes: [1] });
  const oneChannel = graph.node('Concat', [graph.integers([0, 1]), slice(gridShape, 0, 2, 4)], { axis: 0 });
  graph.node('Reshape', [attended, oneChannel], {}, 'attention');
  graph.node('Reshape', [permute(slice(tokens, 1, 1, 2 ** 31), 0, 2, 1), gridShape], {}, 'patches');
  return graph.encode(
    'dinov2',
    { image: ['batch', 3, 'height', 'width'] },
    {
      [summary]: ['batch', WIDTH],
      attention: ['batch', 1, 'down', 'across'],
      patches: ['batch', WIDTH, 'down', 'across'],
    },
  );
}
