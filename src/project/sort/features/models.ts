import { gigaflopsOf, type RecipeChoice } from '../../../embedding/recipes.ts';
import type { Provider } from '../../../embedding/runtime.ts';
import type { Single } from '../../../storage/table.ts';
import { batchSize, type Machine, type Model } from '../../core/machine.ts';

/** Opens a project's networks, and remembers where and how fast they ran. */
export class Models {
  private lastProvider?: Provider;
  private gigaflopsPerSecond?: number;

  constructor(
    private readonly machine: Machine,
    readonly ownFile: Single<Blob>,
  ) {}

  get provider(): Provider | undefined {
    return this.lastProvider;
  }

  get knowsSpeed(): boolean {
    return this.gigaflopsPerSecond !== undefined;
  }

  async open(recipe: RecipeChoice): Promise<Model> {
    const isOwn = typeof recipe !== 'string';
    const file = isOwn ? await this.ownFile.get() : undefined;
    if (isOwn && !file) throw new Error('The browser has lost your model. Add its file again.');
    const model = await this.machine.openModel(recipe, file);
    this.lastProvider = model.provider;
    return model;
  }

  noteSpeed(gigaflopsPerSecond: number): void {
    this.gigaflopsPerSecond = gigaflopsPerSecond;
  }

  /** The gigaflops a second that this device runs networks at: as last seen, or else as the small one shows. */
  async speed(): Promise<number> {
    if (this.gigaflopsPerSecond) return this.gigaflopsPerSecond;
    const model = await this.open('specimen');
    // That recipe looks at two views of each image, and a timing is of one.
    const gigaflops = gigaflopsOf('specimen') / 2;
    const seconds = await model.time(batchSize(model.provider, gigaflops)).finally(() => model.stop());
    this.gigaflopsPerSecond = gigaflops / seconds;
    return this.gigaflopsPerSecond;
  }
}
