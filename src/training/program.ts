import { mapValues } from 'es-toolkit';
import type { InferenceSession, Tensor as Live } from 'onnxruntime-web';
import { openSession, type Provider } from '../embedding/runtime.ts';
import type { Tensor } from './graph.ts';
import { Tape, type Value } from './tape.ts';

/** Here, or held by the runtime, perhaps on the GPU. */
export type Held = Tensor | Live;
export type Holdings = Record<string, Held>;

/** Writes a computation. `read` makes the named tensor one of its inputs. */
export type Writer = (tape: Tape, read: (name: string, isTrained?: boolean) => Value) => Record<string, Value>;

export interface Program {
  run(inputs: Holdings): Promise<Holdings>;
  release(): Promise<void>;
}

const OUTPUT = 'next ';

const OPTIONS: Record<Provider, InferenceSession.SessionOptions> = {
  wasm: { enableCpuMemArena: true },
  // An operator that fell back to the processor would carry whole maps there and back at every step.
  webgpu: { preferredOutputLocation: 'gpu-buffer', extra: { session: { disable_cpu_ep_fallback: '1' } } },
};

const shapeOf = (held: Held) => ('dims' in held ? held.dims : held.shape);

export async function fetched(held: Held): Promise<Tensor> {
  if (!('dims' in held)) return held;
  return { shape: [...held.dims], values: (await held.getData(true)) as Float32Array<ArrayBuffer> };
}

export async function allFetched(holdings: Holdings): Promise<Record<string, Tensor>> {
  const tensors: Record<string, Tensor> = {};
  for (const [name, held] of Object.entries(holdings)) tensors[name] = await fetched(held);
  return tensors;
}

export function release(held?: Held): void {
  if (held && 'dims' in held) held.dispose();
}

/** For inputs with the shapes of `like`. On a GPU the results stay there, ready to be the next run's inputs. */
export async function compile(write: Writer, like: Holdings, provider: Provider): Promise<Program> {
  const tape = new Tape();
  const inputs: Record<string, Value> = {};
  const read = (name: string, isTrained = false) => (inputs[name] ??= { name, shape: shapeOf(like[name]), isTrained });
  const results = Object.entries(write(tape, read));
  for (const [name, value] of results) tape.graph.node('Identity', [value.name], {}, OUTPUT + name);
  const outputs = Object.fromEntries(results.map(([name, { shape }]) => [OUTPUT + name, shape]));
  const inputShapes = mapValues(inputs, ({ shape }) => shape);
  const model = tape.graph.encode('training', inputShapes, outputs);
  const { session, Tensor } = await openSession(model, provider, OPTIONS[provider]);
  const live = (held: Held) => ('dims' in held ? held : new Tensor(held.values, held.shape));

  return {
    async run(given) {
      const computed = await session.run(mapValues(inputs, ({ name }) => live(given[name])));
      return Object.fromEntries(results.map(([name]) => [name, computed[OUTPUT + name]]));
    },
    release: () => session.release(),
  };
}
