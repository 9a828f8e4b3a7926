import type { Provider } from '../../embedding/runtime.ts';
import { featureKey, type RecipeChoice, type RecipeName } from '../../embedding/recipes.ts';
import { convertImages, type Bookmark, type Decision } from '../../sorting/decisions.ts';
import { PAPER_PAGE_SIZE, pageSize } from '../../sorting/schedule.ts';
import { SortState, type Cluster } from '../../sorting/state.ts';
import { Metadata } from '../../storage/metadata.ts';
import type { Applied, Attachment, Keys, SortSettings, Taxa } from '../../storage/schema.ts';
import { Journal } from '../core/journal.ts';
import type { Model } from '../core/machine.ts';
import { Project } from '../project.ts';
import { startEmbedding } from './features/embedding.ts';
import { applyFeatures } from './exchange/feature-import.ts';
import { FeatureSpace, type SpaceOptions } from './features/feature-space.ts';
import { Learning } from './loop/learning.ts';
import { Notes } from './loop/notes.ts';
import { imageOf, ownLabels } from './labels/proposals.ts';
import { applyTable } from './exchange/table-import.ts';
import { applyTree } from './exchange/tree-zip.ts';

export class SortProject extends Project<SortSettings> {
  /** Where the model last ran, and at how many gigaflops a second. */
  provider?: Provider;
  speed?: number;
  /** Features computed earlier, by file name. */
  cache: Record<string, Blob> = {};
  space!: FeatureSpace;
  /** The page of growing that is on screen. It stays there while the stamp does, whatever is learned meanwhile. */
  shown?: { stamp: string; cluster: string; bookmark: Bookmark; isDue: boolean };
  readonly notes = new Notes(this.rehearsal ? undefined : this.database);
  readonly metadata = new Metadata(this.database);
  taxa: Taxa = new Map();
  readonly learning = new Learning(this);
  private fixedPageSize?: number;
  /** The log's lists of images that the project does not have all of. */
  private incompleteLists: Keys[] = [];

  readonly journal = new Journal<SortState, Decision>(
    this.rehearsal ? undefined : this.decisions,
    {
      fold: (decisions) => new SortState(this.images.count, decisions),
      store: (decision) => convertImages(decision, (images) => this.images.keysOf(images)),
      revive: (stored) =>
        convertImages(stored as Decision<Keys>, (keys) => {
          const images = this.images.positionsOf(keys);
          if (images.length < keys.length) this.incompleteLists.push(keys);
          return images;
        }),
      reset: { verb: 'reset', clicks: 0, changes: [] },
      deciding: () => this.learning.makeWay(),
      tally: ({ sorted }) => sorted,
    },
    this.settings.device,
    this.changed,
  );

  /** DINOv2 frames specimens and photographs differently, and is one choice for both. */
  resolve(name: RecipeName): RecipeName {
    return name === 'dinov2' && this.settings.recognised?.recipe === 'specimen' ? 'dinov2-specimen' : name;
  }

  get recipe(): RecipeChoice {
    const { chosenRecipe, recognised, ownModel } = this.settings;
    return chosenRecipe === 'own' ? ownModel! : this.resolve(chosenRecipe ?? recognised?.recipe ?? 'specimen');
  }

  /** Changes whenever something is decided or embedded. */
  get stamp(): string {
    return `${this.journal.time} ${this.space.count}`;
  }

  get pageSize(): number {
    return this.fixedPageSize ?? pageSize(this.rehearsal ? this.space.count : this.images.count);
  }

  /** The same images with nothing decided, in a space of their own. `plain` has the paper's pages and no learning. */
  rehearse(space: FeatureSpace, { plain = false, learning = true }): SortProject {
    const { decisions, database, images, machine } = this;
    const settings = { ...this.settings, algorithm: undefined, ...((plain || !learning) && { clickLearning: false }) };
    const rehearsal = new SortProject(settings, {
      decisions,
      database,
      images,
      machine,
      changed: () => undefined,
      rehearsal: true,
    });
    rehearsal.space = space;
    if (plain) rehearsal.fixedPageSize = PAPER_PAGE_SIZE;
    return rehearsal;
  }

  async load(): Promise<void> {
    await Promise.all([this.journal.load(), this.reopenSpace()]);
    this.taxa = (await this.database.read.get('taxa', 'project')) ?? this.taxa;
  }

  override imagesAdded(): void {
    this.journal.state.extend(this.images.count);
  }

  async carryOn(): Promise<void> {
    // If the browser lost images but not the log, importing them again brings their labels back.
    if (this.incompleteLists.length > 0) {
      this.incompleteLists = [];
      await this.journal.load();
    }
    startEmbedding(this);
  }

  countAwaited(): number {
    const named = new Set<bigint>();
    for (const keys of this.incompleteLists) for (const key of keys) named.add(key);
    return named.size - this.images.positionsOf(BigUint64Array.from(named)).length;
  }

  attach({ kind, files, among = 0 }: Attachment): Promise<Applied> {
    if (kind === 'table') return applyTable(this, files[0], among);
    return (kind === 'tree' ? applyTree : applyFeatures)(this, files, among);
  }

  answers(): Promise<[string, string][]> {
    return Promise.resolve(ownLabels(this));
  }

  concerns(subject: string): boolean {
    return imageOf(this, subject) !== undefined;
  }

  async openModel(recipe: RecipeChoice): Promise<Model> {
    const [own] = typeof recipe === 'string' ? [] : await this.database.getMany('models', ['own']);
    if (typeof recipe !== 'string' && !own) throw new Error('The browser has lost your model. Add its file again.');
    const model = await this.machine.openModel(recipe, own);
    this.provider = model.provider;
    return model;
  }

  /** By default the project's own features, head and dimensions. */
  async loadSpace(options: Partial<SpaceOptions> = {}): Promise<FeatureSpace> {
    const { recipe = this.recipe } = options;
    const { head: id, dimensions } = this.settings;
    const stored = id ? await this.database.read.get('heads', id) : undefined;
    const head = stored?.featureKey === featureKey(recipe) ? stored : undefined;
    return new FeatureSpace(this, { recipe, dimensions, head, ...options }).load();
  }

  async reopenSpace(): Promise<void> {
    const space = await this.loadSpace();
    this.learning.forget();
    this.space?.release();
    this.space = space;
  }

  override async configure(change: Partial<SortSettings>): Promise<void> {
    const shape = () => [featureKey(this.recipe), this.settings.dimensions, this.settings.head].join();
    const before = shape();
    await super.configure(change);
    if (this.rehearsal || shape() === before) return;
    await this.reopenSpace();
    this.changed();
    // A running job stops when its space is replaced.
    if (this.jobs.has('embed')) startEmbedding(this);
  }

  cluster(id: string): Cluster {
    const cluster = this.journal.state.clusters.get(id);
    if (!cluster) throw new Error('That cluster no longer exists.');
    return cluster;
  }

  override close(): void {
    this.learning.close();
    this.space.release();
    super.close();
  }
}
