import { featureKey, type RecipeChoice, type RecipeName } from '../../../embedding/recipes.ts';
import { takeRows } from '../../../math/matrix.ts';
import type { Head } from '../../../sorting/learning/head.ts';
import type { FeatureTables } from '../../../storage/feature-tables.ts';
import type { SortSettings } from '../../../storage/schema.ts';
import type { Core } from '../../core/parts.ts';
import type { ProjectSettings } from '../../core/settings.ts';
import { FeatureSpace, type SpaceOptions } from './feature-space.ts';
import { FeatureStore } from './feature-store.ts';

const IMPORTED = featureKey('imported');

/** DINOv2 frames specimens and photographs differently, and is one choice for both. */
export function resolveRecipe({ recognised }: SortSettings, name: RecipeName): RecipeName {
  return name === 'dinov2' && recognised?.recipe === 'specimen' ? 'dinov2-specimen' : name;
}

function recipeIn(settings: SortSettings): RecipeChoice {
  const { chosenRecipe, recognised, specimenRecipe = 'specimen', ownModel, trainedModels } = settings;
  if (chosenRecipe === 'trained') return trainedModels![0];
  if (chosenRecipe === 'own') return ownModel!;
  const usual = !recognised || recognised.recipe === 'specimen' ? specimenRecipe : recognised.recipe;
  return resolveRecipe(settings, chosenRecipe ?? usual);
}

/** Settings with the same stamp give the same vectors. */
const stampOf = (settings: SortSettings) => [featureKey(recipeIn(settings)), settings.dimensions, settings.head].join();

/**
 * A project's features, heads and reductions. Whatever removes or replaces any of them goes through here, so that
 * nothing made from the old ones stays in use.
 */
export class Features {
  private current?: FeatureSpace;
  /** Fills a store with features that were computed earlier. Only benchmarks have one. */
  private cache?: (store: FeatureStore) => Promise<void>;

  constructor(
    private readonly parts: Core<'images' | 'machine'> & { settings: ProjectSettings<SortSettings> },
    private readonly tables: FeatureTables,
    private readonly onReplaced: () => void,
  ) {}

  /** The vectors in use. It is another object once they have been replaced. */
  get space(): FeatureSpace {
    return this.current!;
  }

  get recipe(): RecipeChoice {
    return recipeIn(this.parts.settings.current);
  }

  openStore(key: string): Promise<FeatureStore> {
    return new FeatureStore(key, this.tables, this.parts.images).load();
  }

  /** By default with the project's own recipe, head and dimensions. */
  async openSpace(options: Partial<SpaceOptions> = {}): Promise<FeatureSpace> {
    const { recipe = this.recipe } = options;
    const { dimensions } = this.parts.settings.current;
    const head = await this.headFor(featureKey(recipe));
    return new FeatureSpace(this.parts, this.tables, { recipe, dimensions, head, ...options }).load();
  }

  /** The project's head, if it was trained on those features. */
  private async headFor(key: string): Promise<Head | undefined> {
    const { head: id } = this.parts.settings.current;
    const head = id ? await this.tables.head(id) : undefined;
    return head?.featureKey === key ? head : undefined;
  }

  async reopen(): Promise<void> {
    const space = await this.openSpace();
    this.onReplaced();
    this.current?.release();
    this.current = space;
  }

  /** Resolves to whether the change of settings replaced the vectors. */
  async followSettings(before: SortSettings): Promise<boolean> {
    const isReplaced = stampOf(before) !== stampOf(this.parts.settings.current);
    if (isReplaced) await this.reopen();
    return isReplaced;
  }

  /** With none, the project goes back to PCA of the network's features. */
  async useHead(head?: Head): Promise<void> {
    const { settings } = this.parts;
    const old = settings.current.head;
    if (head) await this.tables.putHead(head);
    await settings.change({ head: head?.id });
    if (old) await this.tables.deleteHead(old);
  }

  /** Drops what the networks made of one source's images, so that they are embedded again. */
  async forgetSource(source: string): Promise<void> {
    const { images } = this.parts;
    for (const chunk of await this.tables.allChunks()) {
      if (chunk[0] === IMPORTED) continue;
      const keys = await this.tables.imagesIn(chunk);
      const kept = [...keys.keys()].filter((row) => images.sourceOf(images.find(keys[row])!) !== source);
      if (kept.length === keys.length) continue;
      const keptKeys = BigUint64Array.from(kept, (row) => keys[row]);
      await this.tables.replaceChunk(chunk, keptKeys, takeRows(await this.tables.featuresIn(chunk), kept));
    }
    await this.reopen();
  }

  /** For a network that the project no longer has. */
  forgetRecipe(key: string): Promise<void> {
    return this.tables.deleteFeatures(key);
  }

  /** Makes room for imported features of another length. A head that was trained on the old ones goes too. */
  async forgetImported(): Promise<void> {
    if (await this.headFor(IMPORTED)) await this.useHead();
    await this.tables.deleteFeatures(IMPORTED);
  }

  /** For when imported features have been added, which may replace earlier ones of the same images. */
  async useImported(): Promise<void> {
    await this.tables.clearReductions();
    await this.parts.settings.change({ chosenRecipe: 'imported', hasImportedFeatures: true });
    await this.reopen();
  }

  useCache(fill: (store: FeatureStore) => Promise<void>): void {
    this.cache = fill;
  }

  async fillFromCache(store: FeatureStore): Promise<void> {
    await this.cache?.(store);
  }
}
