import { sum } from 'd3-array';
import { Calibration } from '../../../sorting/learning/calibration.ts';
import { asInputs } from '../../../sorting/learning/head.ts';
import type { Feedback } from '../../../sorting/learning/learner.ts';
import type { Shortlist } from '../../../sorting/learning/shortlists.ts';
import type { Reduction } from '../../../sorting/reduction.ts';
import type { Cluster } from '../../../sorting/state.ts';
import { messageOf } from '../../core/jobs.ts';
import type { Trainer } from '../../core/machine.ts';
import { countClusterable } from './clustering.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import { labelNumbers, labelsOf } from '../labels/labels.ts';
import type { SortProject } from '../sort-project.ts';

/** What one training made of a label. */
export interface Opinion extends Shortlist {
  /** The images that it had rejected or refused by then. */
  known: { rejected: Set<number>; doubted: Set<number> };
}

const leadingChance = ({ chances }: Opinion) => chances[Math.min(5, chances.length - 1)] ?? 0.5;

/** Training starts again after this many clicks, and sooner while there have been few. */
const MOST_CLICKS_BETWEEN = 40;
/** The classifier only memorises a label with fewer members, so that one grows by distance. */
const FEWEST_MEMBERS = 4;

/** Keeps a classifier trained on the person's clicks. It works in the background, and nothing waits for it. */
export class Learning {
  private calibration = new Calibration();
  /** How long each training took, in seconds. */
  readonly seconds: number[] = [];
  /** Why the last training failed. Growing then goes by distance, and a later click tries again. */
  problem?: string;
  private opinions = new Map<string, Opinion>();
  private opinionsAmong = 0;
  private trained?: { time: number; clicks: number; embedded: number; clusters: Set<string> };
  private loaded?: { trainer: Trainer; space: FeatureSpace; reduction?: Reduction; images: number; chunks: number };
  private running?: Promise<void>;
  private closed = false;

  constructor(private readonly project: SortProject) {}

  get on(): boolean {
    return this.project.settings.clickLearning !== false;
  }

  get isTraining(): boolean {
    return !!this.running;
  }

  /** Images that it has never seen may be the best candidates, so until it has, growing goes by distance. */
  get isCurrent(): boolean {
    const { space, jobs } = this.project;
    return this.opinionsAmong === space.count || (this.opinionsAmong > 0 && jobs.has('embed'));
  }

  opinionOf(kin: Cluster[]): Opinion | undefined {
    return this.on && this.isCurrent ? kin.map(({ id }) => this.opinions.get(id)).find(Boolean) : undefined;
  }

  calibrated(label: string, opinion: Opinion): (raw: number) => number {
    return this.calibration.of(label, leadingChance(opinion));
  }

  /** Tells it how pure a page was, against what it expected. */
  observe(kin: Cluster[], expected: number, found: number): void {
    const opinion = this.opinionOf(kin);
    if (opinion) this.calibration.observe(kin[0].id, leadingChance(opinion), expected, found);
  }

  makeWay(): void {
    if (!this.project.rehearsal) this.loaded?.trainer.makeWay?.();
  }

  private get due(): boolean {
    const { journal, space, jobs } = this.project;
    const { clicks, clusters, round } = journal.state;
    if (!this.on || this.closed || clusters.size === 0 || jobs.has('import') || space.count === 0) return false;
    if (countClusterable(this.project) === 0) return false;
    const { trained } = this;
    if (!trained || space.count > 1.25 * trained.embedded) return true;
    if (space.count > trained.embedded && !jobs.has('embed')) return true;
    if (journal.time === trained.time) return false;
    // Midway through a round, a new cluster can wait for others.
    const validating = round && round.verdicts.length < round.size;
    if (!validating && [...clusters.keys()].some((id) => !trained.clusters.has(id))) return true;
    return clicks < trained.clicks || clicks - trained.clicks >= Math.min(MOST_CLICKS_BETWEEN, 2 + clicks / 15);
  }

  /** Starts training if there is enough that is new, and resolves when it has caught up. */
  catchUp(): Promise<void> {
    if (!this.running && this.due) this.running = this.run().finally(() => (this.running = undefined));
    return this.running ?? Promise.resolve();
  }

  private async run(): Promise<void> {
    while (this.due) {
      const { journal, space } = this.project;
      const { clicks, clusters } = journal.state;
      this.trained = { time: journal.time, clicks, embedded: space.count, clusters: new Set(clusters.keys()) };
      try {
        await this.train();
        this.problem = undefined;
      } catch (error) {
        // Stopping the trainer, to close or to change features, is no failure.
        if (this.loaded) this.problem = messageOf(error);
        this.unload();
      }
      this.project.changed();
    }
  }

  private async train(): Promise<void> {
    const { project } = this;
    const among = project.space.count;
    const trainer = await this.load();
    const start = performance.now();
    const labels = labelsOf(project);
    const known = labels.map(({ clusters }) => ({
      rejected: new Set(clusters.flatMap(({ rejected }) => [...rejected])),
      doubted: new Set(clusters.flatMap(({ doubted }) => [...doubted])),
    }));
    const isLearnable = labels.map(({ clusters }) => sum(clusters, ({ size }) => size) >= FEWEST_MEMBERS);
    const feedback: Feedback = {
      labels: labels.map(({ clusters }) => clusters.map(({ id }) => id)),
      members: labelNumbers(project, labels),
      rejected: known.map(({ rejected }) => Uint32Array.from(rejected)),
      doubted: known.map(({ doubted }) => Uint32Array.from(doubted)),
      borderline: Uint32Array.from(project.journal.state.borderline),
    };
    const shortlists = await trainer.learn(
      feedback,
      project.images.inKeyOrder((image) => project.space.has(image)),
    );
    const opinions = shortlists.map((shortlist, label) => ({ ...shortlist, known: known[label] }));
    this.opinions = new Map(
      feedback.labels.flatMap((ids, label) => (isLearnable[label] ? ids.map((id) => [id, opinions[label]]) : [])),
    );
    this.opinionsAmong = among;
    this.calibration.fade();
    this.seconds.push((performance.now() - start) / 1000);
  }

  /** Gives the trainer whatever it lacks of the images' inputs. */
  private async load(): Promise<Trainer> {
    const { space, images, machine, settings } = this.project;
    const loaded = (this.loaded ??= { trainer: machine.openTrainer(), space, images: 0, chunks: 0 });
    const chunks = space.chunks.length;
    const reduction = await space.wide.reduction();
    if (loaded.reduction !== reduction || loaded.images !== images.count) {
      Object.assign(loaded, { reduction, images: images.count, chunks: 0 });
      await loaded.trainer.start(images.count, reduction.pca.axes.rows + reduction.sizes.length, settings.seed);
    }
    for await (const [owners, part] of space.wide.rows(reduction, loaded.chunks, chunks)) {
      await loaded.trainer.setInputs(owners, asInputs(part));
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
    this.opinions = new Map();
    this.opinionsAmong = 0;
    this.calibration = new Calibration();
    this.trained = undefined;
  }

  close(): void {
    this.closed = true;
    this.unload();
  }
}
