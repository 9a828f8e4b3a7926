import { expose } from 'comlink';
import { embed } from '../embedding/embed.ts';
import { loadModel } from '../embedding/model.ts';
import type { Network } from '../embedding/network.ts';
import { RECIPES, type Recipe, type RecipeName } from '../embedding/recipes.ts';
import type { Framed } from '../images/views.ts';

let network: Network;
let recipe: Recipe;

const api = {
  async open(name: RecipeName, models: string, forced?: 'gpu' | 'cpu') {
    recipe = RECIPES[name];
    const model = await loadModel(recipe, models, forced);
    network = model.network;
    return model.provider;
  },
  embed: (images: Framed[]) => embed(network, recipe, images),
  maps: (...rest: Parameters<Network['maps']>) => network.maps(...rest),
};

export type ModelWorker = typeof api;
// The runtime's threads run this same bundle, and their messages are not ours.
if (!self.name.startsWith('em-pthread')) expose(api);
