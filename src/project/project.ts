import { nanoid } from 'nanoid';
import type { Provider } from '../embedding/network.ts';
import type { RecipeName } from '../embedding/recipes.ts';
import type { Cluster } from '../sorting/state.ts';
import { Database } from '../storage/database.ts';
import { ImageStore } from '../storage/image-store.ts';
import type { Settings } from '../storage/schema.ts';
import { FeatureSpace } from './feature-space.ts';
import type { ImportQueue } from './import-queue.ts';
import { Jobs } from './jobs.ts';
import { Journal } from './journal.ts';
import type { Machine } from './machine.ts';

/** An open project: its stored parts, and what is running. The commands are in the files beside this one. */
export class Project {
  readonly jobs: Jobs;
  readonly journal: Journal;
  readonly importQueue: ImportQueue = { gathering: [], waiting: [], alreadyThere: 0 };
  /** Where the model last ran. */
  provider?: Provider;
  /** Features computed earlier, by file name. */
  cache: Record<string, Blob> = {};
  space!: FeatureSpace;

  private constructor(
    public settings: Settings,
    readonly decisions: Database<'decisions'>,
    readonly database: Database<'images'>,
    readonly images: ImageStore,
    readonly machine: Machine,
    readonly changed: () => void,
  ) {
    this.jobs = new Jobs(changed);
    this.journal = new Journal(decisions, images, settings.device, changed);
  }

  /** Opening makes this the one writer. */
  static async open(id: string, machine: Machine, changed: () => void = () => undefined): Promise<Project> {
    const decisions = await Database.open(id, 'decisions');
    const database = await Database.open(id, 'images');
    const settings = await decisions.read.get('settings', 'project');
    if (!settings) throw new Error('This project is damaged: the browser has lost its settings.');

    const token = nanoid();
    await Promise.all([decisions.claim(token), database.claim(token)]);
    const project = new Project(settings, decisions, database, await ImageStore.open(database), machine, changed);
    await Promise.all([project.journal.load(), project.openSpace()]);
    return project;
  }

  get recipe(): RecipeName {
    return this.settings.chosenRecipe ?? this.settings.recognised?.recipe ?? 'specimen';
  }

  private async openSpace(): Promise<void> {
    const space = new FeatureSpace(this.recipe, this.settings.dimensions, this.database, this.images, this.machine);
    await space.load();
    this.space?.release();
    this.space = space;
  }

  async configure(change: Partial<Settings>): Promise<void> {
    const settings = { ...this.settings, ...change };
    await this.decisions.write(['settings'], (writing) => [writing.objectStore('settings').put(settings, 'project')]);
    this.settings = settings;
    if (this.space.recipe !== this.recipe || this.space.dimensions !== settings.dimensions) await this.openSpace();
    this.changed();
  }

  cluster(id: string): Cluster {
    const cluster = this.journal.state.clusters.get(id);
    if (!cluster) throw new Error('That cluster no longer exists.');
    return cluster;
  }

  close(): void {
    this.jobs.close();
    this.space.release();
    this.decisions.close();
    this.database.close();
  }
}
