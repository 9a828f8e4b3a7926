import { Predictions, trainingInputOf } from '../../../sorting/growing/predictions.ts';
import { isRetrainingDue, type TrainedOn } from '../../../sorting/growing/retraining.ts';
import { asInputs } from '../../../sorting/learning/head.ts';
import type { Reduction } from '../../../sorting/reduction.ts';
import type { SortSettings } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import type { Trainer } from '../../core/machine.ts';
import type { Core } from '../../core/parts.ts';
import type { ProjectSettings } from '../../core/settings.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import type { SortJournal } from '../journal.ts';
import { countClusterable } from './unsorted.ts';

interface Parts extends Core<'images' | 'machine' | 'jobs' | 'changed'> {
  settings: ProjectSettings<SortSettings>;
  journal: SortJournal;
  features: { readonly space: FeatureSpace };
}

/** A trainer, and how much of the images' inputs it has been given. */
interface Loaded {
  trainer: Trainer;
  reduction?: Reduction;
  images: number;
  chunks: number;
}

/** Keeps a classifier trained on the person's clicks. It works in the background, and nothing waits for it. */
export class ClickLearning {
  /** How long each training took, in seconds. */
  readonly seconds: number[] = [];
  private failure?: string;
  private latest = new Predictions();
  /** How many images were embedded when the latest predictions were made. */
  private predictedAmong = 0;
  private trainedOn?: TrainedOn;
  private loaded?: Loaded;
  private running?: Promise<void>;
  private isClosed = false;

  constructor(private readonly parts: Parts) {}

  get isOn(): boolean {
    return this.parts.settings.current.clickLearning !== false;
  }

  get isTraining(): boolean {
    return !!this.running;
  }

  /** Why the last training failed. Growing then goes by distance, and a later click tries again. */
  get problem(): string | undefined {
    return this.failure;
  }

  /** Images that the classifier has not seen may be the best candidates, so until it has, there are no predictions. */
  get predictions(): Predictions | undefined {
    const { features, jobs } = this.parts;
    const isCurrent = this.predictedAmong === features.space.count || (this.predictedAmong > 0 && jobs.has('embed'));
    return this.isOn && isCurrent ? this.latest : undefined;
  }

  /** Leaves the cores to the screen for a moment. */
  makeWay(): void {
    this.loaded?.trainer.makeWay?.();
  }

  private get isDue(): boolean {
    const { journal, features, jobs } = this.parts;
    const embedded = features.space.count;
    if (!this.isOn || this.isClosed || journal.state.clusters.size === 0 || jobs.has('import') || embedded === 0)
      return false;
    const now = { time: journal.time, embedded, isEmbedding: jobs.has('embed') };
    if (this.trainedOn && !isRetrainingDue(this.trainedOn, journal.state, now)) return false;
    return countClusterable(this.parts) > 0;
  }

  /** Starts training if there is enough that is new, and resolves when it has caught up. */
  catchUp(): Promise<void> {
    if (!this.running && this.isDue) this.running = this.run().finally(() => (this.running = undefined));
    return this.running ?? Promise.resolve();
  }

  private async run(): Promise<void> {
    const { journal, features, changed } = this.parts;
    while (this.isDue) {
      const { clicks, clusters, predicted } = journal.state;
      this.trainedOn = {
        time: journal.time,
        clicks,
        embedded: features.space.count,
        clusters: new Set(clusters.keys()),
        predictedAt: predicted.groups.at(0)?.at,
      };
      try {
        await this.train();
        this.failure = undefined;
      } catch (error) {
        // Stopping the trainer, to close or to change features, is no failure.
        if (this.loaded) this.failure = messageOf(error);
        this.unload();
      }
      changed();
    }
  }

  private async train(): Promise<void> {
    const { images, journal, features } = this.parts;
    const embedded = features.space.count;
    const trainer = await this.load();
    const start = performance.now();
    const input = trainingInputOf(journal.state);
    const order = images.inKeyOrder((image) => features.space.has(image));
    const shortlists = await trainer.learn(input.feedback, order);
    this.latest.update(input, shortlists);
    this.predictedAmong = embedded;
    this.seconds.push((performance.now() - start) / 1000);
  }

  /** Gives the trainer whatever it lacks of the images' inputs. */
  private async load(): Promise<Trainer> {
    const { images, machine, settings } = this.parts;
    const { space } = this.parts.features;
    this.loaded ??= { trainer: machine.openTrainer(), images: 0, chunks: 0 };
    const { loaded } = this;
    const chunks = space.chunks.length;
    const reduction = await space.headInputs.reduction();
    if (loaded.reduction !== reduction || loaded.images !== images.count) {
      Object.assign(loaded, { reduction, images: images.count, chunks: 0 });
      const columns = reduction.pca.axes.rows + reduction.sizes.length;
      await loaded.trainer.start(images.count, columns, settings.current.seed);
    }
    for await (const [owners, rows] of space.headInputs.rows(reduction, loaded.chunks, chunks)) {
      await loaded.trainer.setInputs(owners, asInputs(rows));
    }
    loaded.chunks = chunks;
    return loaded.trainer;
  }

  private unload(): void {
    const { loaded } = this;
    this.loaded = undefined;
    loaded?.trainer.stop();
  }

  /** For when the features change. What the clicks said is in the log, so the next training knows it all again. */
  forget(): void {
    this.unload();
    this.latest = new Predictions();
    this.predictedAmong = 0;
    this.trainedOn = undefined;
  }

  close(): void {
    this.isClosed = true;
    this.unload();
  }
}
