import pLimit from 'p-limit';
import { embed } from '../embedding/embed.ts';
import { probe } from '../embedding/known-answer.ts';
import {
  loadModel,
  loadNetwork,
  loadOwnModel,
  loadTrainedModel,
  trustedProvider,
  type ModelOptions,
} from '../embedding/model.ts';
import type { Network } from '../embedding/network.ts';
import { limitThreads, type Provider } from '../embedding/runtime.ts';
import type { Prepared } from '../embedding/prepare.ts';
import { recipeOf, type Look, type NetworkFile, type Recipe, type RecipeChoice } from '../embedding/recipes.ts';
import { openIntegerNetwork } from '../inference/integer-network.ts';
import { quantiseDescriptors } from '../matching/learning/descriptor.ts';
import { PATCH_SCALE, PATCH_SIDE } from '../matching/learning/patches.ts';
import type { Descriptors } from '../math/neighbours.ts';
import { openPatchNetwork } from '../training/patch-network.ts';
import { answer } from './spawn.ts';

const networks: Pick<Network, 'means'>[] = [];
let recipe: Recipe;
let mapper: Network;
let patchNetwork: Awaited<ReturnType<typeof openPatchNetwork>>;
/** ONNX Runtime's WebGPU build breaks if a run starts while another is under way. */
const inTurn = pLimit(1);

const TIMING_MS = 300;

function load(look: Look, options: ModelOptions, file?: Blob) {
  if (!file) return loadModel(look, options, openIntegerNetwork);
  return look.network === 'own' ? loadOwnModel(file, look.side, options) : loadTrainedModel(file, options);
}

const api = {
  limitThreads,
  async open(choice: RecipeChoice, options: ModelOptions, ownFile?: Blob) {
    recipe = recipeOf(choice);
    let provider: Provider = 'wasm';
    for (const look of recipe.looks) {
      const opened = await load(look, options, ownFile);
      networks.push(opened.network);
      provider = opened.provider;
    }
    return provider;
  },
  async openNetwork(file: NetworkFile, check: string, options: ModelOptions) {
    const { network, provider } = await loadNetwork(file, check, options);
    mapper = network;
    return provider;
  },
  async openDescriber(file: Blob, options: ModelOptions) {
    limitThreads(1);
    const provider = await trustedProvider(options);
    patchNetwork = await openPatchNetwork(new Uint8Array(await file.arrayBuffer()), provider, PATCH_SIDE, PATCH_SCALE);
    return provider;
  },
  describe: (patches: Descriptors) => inTurn(async () => quantiseDescriptors(await patchNetwork(patches))),
  embed: (images: Prepared[]) => inTurn(() => embed(networks, recipe, images)),
  maps: (...rest: Parameters<Network['maps']>) => inTurn(() => mapper.maps(...rest)),

  /** Seconds for one view of the first look: the best of a few batches, since the first ones warm up. */
  async time(batch: number) {
    const [{ side, outputs }] = recipe.looks;
    const views = Array<Float32Array>(batch).fill(probe(side));
    let best = Infinity;
    for (let runs = 0, began = performance.now(); runs < 2 || performance.now() - began < TIMING_MS; runs++) {
      const start = performance.now();
      await networks[0].means(views, side, outputs);
      best = Math.min(best, performance.now() - start);
    }
    return best / 1000 / batch;
  },
};

export type ModelWorker = typeof api;

answer(api);
