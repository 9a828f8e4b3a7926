import { featureKey, gigaflopsOf, isTrained, type RecipeChoice } from '../../../embedding/recipes.ts';
import type { Provider } from '../../../embedding/runtime.ts';
import type { TrainedNetwork } from '../../../sorting/learning/trained-model.ts';
import type { Table } from '../../../storage/table.ts';
import { batchSize, type Machine, type Model } from '../../core/machine.ts';

export const OWN_FILE = 'own';

/** Opens a project's networks, and remembers where and how fast they ran. */
export class Models {
  private lastProvider?: Provider;
  private gigaflopsPerSecond?: number;

  constructor(
    private readonly machine: Machine,
    readonly files: Table<string, Blob>,
  ) {}

  get provider(): Provider | undefined {
    return this.lastProvider;
  }

  get knowsSpeed(): boolean {
    return this.gigaflopsPerSecond !== undefined;
  }

  /** Nothing for a network that comes with Baleen. */
  private async fileOf(recipe: RecipeChoice): Promise<Blob | undefined> {
    if (typeof recipe === 'string') return;
    const file = await this.files.get(isTrained(recipe) ? featureKey(recipe) : OWN_FILE);
    if (file) return file;
    throw new Error(
      isTrained(recipe)
        ? 'This project no longer has its trained network. Choose another model, or train it again.'
        : 'The browser has lost your model. Add its file again.',
    );
  }

  async networkOf(recipe: RecipeChoice): Promise<TrainedNetwork | undefined> {
    return isTrained(recipe) ? { model: recipe, file: (await this.fileOf(recipe))! } : undefined;
  }

  async open(recipe: RecipeChoice): Promise<Model> {
    const model = await this.machine.openModel(recipe, await this.fileOf(recipe));
    this.lastProvider = model.provider;
    return model;
  }

  noteSpeed(gigaflopsPerSecond: number): void {
    this.gigaflopsPerSecond = gigaflopsPerSecond;
  }

  /** The gigaflops a second that this device runs networks at: as last seen, or else as ONNX Runtime shows on the small one. */
  async speed(): Promise<number> {
    if (this.gigaflopsPerSecond) return this.gigaflopsPerSecond;
    const model = await this.open('specimen-0.2');
    // That recipe looks at two views of each image, and a timing is of one.
    const gigaflops = gigaflopsOf('specimen-0.2') / 2;
    const seconds = await model.time(batchSize(model.provider, gigaflops)).finally(() => model.stop());
    this.gigaflopsPerSecond = gigaflops / seconds;
    return this.gigaflopsPerSecond;
  }
}
