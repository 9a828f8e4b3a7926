import { MapProgram, VIEWS, type FeatureMap } from '../compute/cpu/maps.ts';
import type { Averager } from '../embedding/network.ts';
import { joinColumns, matrix, takeRows, transpose, type Matrix } from '../math/matrix.ts';
import { Blueprint, IMAGE, strideOf } from '../training/blueprint.ts';
import type { Tensor } from '../training/graph.ts';

const COLOURS = 3;

/** The kernels take no negative values, so a view is raised. A fourth channel holds the rise, for the weights to undo. */
function writeView(view: Float32Array, place: number, { values }: Matrix): void {
  const plane = view.length / COLOURS;
  let rise = 0;
  for (let at = 0; at < view.length; at++) if (-view[at] > rise) rise = -view[at];
  for (let pixel = 0, at = place; pixel < plane; pixel++) {
    for (let colour = 0; colour < COLOURS; colour++, at += VIEWS) values[at] = view[colour * plane + pixel] + rise;
    values[at] = rise;
    at += VIEWS;
  }
}

/** The first kernel, with weights for that fourth channel. */
function undoingRise({ shape: [side, , , outputs], values }: Tensor): Float32Array {
  const widened = new Float32Array(side * side * (COLOURS + 1) * outputs);
  for (let tap = 0; tap < side * side; tap++) {
    const colours = values.subarray(tap * COLOURS * outputs, (tap + 1) * COLOURS * outputs);
    const start = tap * (COLOURS + 1) * outputs;
    widened.set(colours, start);
    colours.forEach((weight, at) => (widened[start + colours.length + (at % outputs)] -= weight));
  }
  return widened;
}

/** Records every node. Returns the map that takes the views, and those of the outputs. */
function record(program: MapProgram, blueprint: Blueprint, side: number, outputs: string[]) {
  const image = program.map(side, COLOURS + 1);
  const maps = new Map([[IMAGE, image]]);

  function apply({ opType, input, output: [name], attribute }: Blueprint['nodes'][number]): FeatureMap {
    const [first, second] = input.map((earlier) => maps.get(earlier)!);
    switch (opType) {
      case 'Conv': {
        const { kernel, bias } = blueprint.weightsOf(name);
        const weights = first === image ? undoingRise(kernel) : kernel.values;
        return program.convolve(first, program.kernel(weights, kernel.shape[0], bias.values), strideOf(attribute));
      }
      case 'Identity':
        return first;
      case 'Relu':
        return program.rectify(first);
      case 'Add':
        return program.add(first, second);
      case 'MaxPool':
        return program.maxPool(first);
      case 'GlobalAveragePool':
        return program.averagePool(first);
      default:
        throw new Error(`A network with ${opType} cannot run in integers.`);
    }
  }

  for (const [place, node] of blueprint.nodes.entries()) {
    maps.set(node.output[0], apply(node));
    const laterNames = [...outputs, ...blueprint.nodes.slice(place + 1).flatMap(({ input }) => input)];
    const stillRead = new Set(laterNames.map((name) => maps.get(name)));
    for (const map of new Set(node.input.map((name) => maps.get(name)))) {
      if (map && !stillRead.has(map)) program.finishWith(map);
    }
  }
  return { image, results: outputs.map((name) => maps.get(name)!) };
}

/**
 * Runs a ResNet from `models/` on Baleen's own integer kernels, which use instructions that ONNX Runtime's WebAssembly
 * does not. Weights have 8 bits and maps 7. Each view is rounded over its own range, so the batch never affects it.
 */
export function openIntegerNetwork(model: Uint8Array): Averager {
  let recorded: ({ key: string; program: MapProgram } & ReturnType<typeof record>) | undefined;

  function programFor(side: number, outputs: string[]) {
    const key = [side, ...outputs].join();
    if (recorded?.key === key) return recorded;
    recorded?.program.free();
    const program = new MapProgram();
    const blueprint = new Blueprint(model, outputs[0], ...outputs.slice(1));
    recorded = { key, program, ...record(program, blueprint, side, outputs) };
    return recorded;
  }

  return {
    means(views, side, outputs) {
      const { program, image, results } = programFor(side, outputs);
      const columns = results.reduce((sum, { channels }) => sum + channels, 0);
      const means = matrix(views.length, columns);
      for (let first = 0; first < views.length; first += VIEWS) {
        const some = views.slice(first, first + VIEWS);
        // Places that no view fills keep old values, and their results are dropped.
        some.forEach((view, place) => writeView(view, place, program.valuesOf(image)));
        program.run();
        const all = joinColumns(results.map((result) => transpose(program.valuesOf(result))));
        means.values.set(takeRows(all, [...some.keys()]).values, first * columns);
      }
      return Promise.resolve(means);
    },
    release() {
      recorded?.program.free();
      recorded = undefined;
      return Promise.resolve();
    },
  };
}
