import type { Provider } from '../../embedding/network.ts';
import type { RecipeName } from '../../embedding/recipes.ts';
import { convertImages, type Decision } from '../../sorting/decisions.ts';
import { PAPER_PAGE_SIZE, pageSize } from '../../sorting/schedule.ts';
import { SortState, type Cluster } from '../../sorting/state.ts';
import type { Keys, SortSettings } from '../../storage/schema.ts';
import { Journal } from '../journal.ts';
import { Project } from '../project.ts';
import { startEmbedding } from './embedding.ts';
import { FeatureSpace } from './feature-space.ts';
import { Notes } from './notes.ts';

export class SortProject extends Project<SortSettings> {
  /** Where the model last ran. */
  provider?: Provider;
  /** Features computed earlier, by file name. */
  cache: Record<string, Blob> = {};
  space!: FeatureSpace;
  readonly notes = new Notes(this.rehearsal ? undefined : this.database);
  private fixedPageSize?: number;
  private namesMissingImages = false;

  readonly journal = new Journal<SortState, Decision>(
    this.rehearsal ? undefined : this.decisions,
    {
      fold: (decisions) => new SortState(this.images.count, decisions),
      store: (decision) => convertImages(decision, (images) => this.images.keysOf(images)),
      revive: (stored) =>
        convertImages(stored as Decision<Keys>, (keys) => {
          const images = this.images.positionsOf(keys);
          this.namesMissingImages ||= images.length < keys.length;
          return images;
        }),
      tally: ({ sorted }) => sorted,
    },
    this.settings.device,
    this.changed,
  );

  get recipe(): RecipeName {
    return this.settings.chosenRecipe ?? this.settings.recognised?.recipe ?? 'specimen';
  }

  get pageSize(): number {
    return this.fixedPageSize ?? pageSize(this.rehearsal ? this.space.count : this.images.count);
  }

  /** The same images with nothing decided, in a space of their own. With `plain`, pages are the paper's size. */
  rehearse(space: FeatureSpace, plain = false): SortProject {
    const { decisions, database, images, machine } = this;
    const settings = {
      ...this.settings,
      algorithm: undefined,
      chosenRecipe: space.recipe,
      dimensions: space.dimensions,
    };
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
    await Promise.all([this.journal.load(), this.openSpace()]);
  }

  override imagesAdded(): void {
    this.journal.state.extend(this.images.count);
  }

  async carryOn(): Promise<void> {
    // If the browser lost images but not the log, importing them again brings their labels back.
    if (this.namesMissingImages) {
      this.namesMissingImages = false;
      await this.journal.load();
    }
    startEmbedding(this);
  }

  loadSpace(recipe: RecipeName, dimensions: number, only?: (image: number) => boolean): Promise<FeatureSpace> {
    return new FeatureSpace(recipe, dimensions, this.database, this.images, this.machine, only).load();
  }

  private async openSpace(): Promise<void> {
    const space = await this.loadSpace(this.recipe, this.settings.dimensions);
    this.space?.release();
    this.space = space;
  }

  override async configure(change: Partial<SortSettings>): Promise<void> {
    await super.configure(change);
    if (this.space.recipe !== this.recipe || this.space.dimensions !== this.settings.dimensions) await this.openSpace();
  }

  cluster(id: string): Cluster {
    const cluster = this.journal.state.clusters.get(id);
    if (!cluster) throw new Error('That cluster no longer exists.');
    return cluster;
  }

  override close(): void {
    this.space.release();
    super.close();
  }
}
