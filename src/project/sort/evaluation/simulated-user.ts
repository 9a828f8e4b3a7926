import { greatest, mean, rollup, sum } from 'd3-array';
import type { Classifier } from '../../../sorting/classifier/classifier.ts';
import { lastName } from '../../../sorting/record/paths.ts';
import { plainSettings, type ClusterSettings } from '../../../sorting/schedule.ts';
import type { RoundScores } from '../../../storage/schema.ts';
import { recordPredictions } from '../classifier/recording.ts';
import { topicsOf } from '../classifier/topics.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import { cluster } from '../loop/clustering.ts';
import { growPage, judgePage, setPageByPage, stopGrowing } from '../loop/growing.ts';
import { waitingWork } from '../loop/next-step.ts';
import type { LoopParts } from '../loop/parts.ts';
import { proposePredictions } from '../loop/suggesting.ts';
import { countClusterable } from '../loop/unsorted.ts';
import { approve, nextCandidate, passOver } from '../loop/validating.ts';
import { rehearse } from './rehearsal.ts';

// The thresholds are those of Schröder and Kiko 2022. The prices in clicks are ours.
const APPROVE_FROM = 0.85;
const ACCEPT_FROM = 0.75;
const REFUSE_UNDER = 0.55;
const ROUNDS = 6;
/** With a budget, the user gives up after this many rounds in a row that sort nothing. */
const MOST_IDLE_ROUNDS = 6;

export interface SimulationOptions {
  chosen: Partial<ClusterSettings>;
  /** Go on until the next action would pass this many clicks, instead of stopping after six rounds. */
  clicks?: number;
  /** The paper's schedules, in place of those that follow the data. */
  plain?: boolean;
  /** False keeps clicks from teaching it, whatever the project does. */
  learning?: boolean;
  /** Earlier work to start from. */
  classifier?: Classifier;
}

export interface Action {
  kind: 'predict' | 'cluster' | 'approve' | 'dissolve' | 'accept' | 'refuse' | 'trim' | 'step' | 'next';
  clicks: number;
}

class OutOfClicks extends Error {}

/** The commonest label, and how many have it. */
function majority(labels: (string | undefined)[]): { label: string | undefined; count: number } {
  const counts = rollup(
    labels,
    (same) => same.length,
    (label) => label,
  );
  const [label, count] = greatest(counts, (entry) => entry[1])!;
  return { label, count };
}

/** Sorts a project through the commands that the screens call, judging only the images that they would show. */
export class SimulatedUser {
  readonly actions: Action[] = [];
  readonly rounds: RoundScores[] = [];
  /** What each cluster was taken for when it was approved. */
  private readonly kinds = new Map<string, string | undefined>();
  private clicks = 0;
  private clusterSeconds = 0;

  constructor(
    private readonly parts: LoopParts,
    private readonly truth: (string | undefined)[],
    private readonly options: SimulationOptions,
    private readonly checkpoint: () => Promise<void>,
  ) {}

  async run(): Promise<void> {
    try {
      await this.sort();
    } catch (error) {
      if (!(error instanceof OutOfClicks)) throw error;
    }
    const { problem } = this.parts.learning;
    if (problem) throw new Error(problem);
    this.rounds.push(this.scores());
  }

  private async sort(): Promise<void> {
    const { parts, options } = this;
    let idleRounds = 0;
    let sortedBefore = 0;
    let isFirst = true;
    if (options.classifier) await this.predict(options.classifier);
    while (countClusterable(parts) > 0) {
      // A training takes about as long as a person does over a page.
      await parts.learning.catchUp();
      const { next } = await waitingWork(parts);
      if (next === 'validate') await this.validate();
      else if (next === 'grow') await this.grow();
      else {
        const { sorted } = parts.journal.state;
        idleRounds = isFirst || sorted > sortedBefore ? 0 : idleRounds + 1;
        sortedBefore = sorted;
        const isDone =
          options.clicks === undefined ? this.rounds.length + 1 === ROUNDS : idleRounds === MOST_IDLE_ROUNDS;
        if (isDone) return;
        await this.cluster(isFirst);
        isFirst = false;
      }
    }
  }

  private async pay(kind: Action['kind'], clicks = 1): Promise<number> {
    await this.checkpoint();
    if (this.clicks + clicks > (this.options.clicks ?? Infinity)) throw new OutOfClicks();
    this.clicks += clicks;
    this.actions.push({ kind, clicks });
    return clicks;
  }

  private async predict(classifier: Classifier): Promise<void> {
    const { parts } = this;
    const { space } = parts.features;
    if (classifier.featureKey !== space.key) throw new Error('The classifier was trained on another model’s features.');
    await this.pay('predict');
    const taught = { classifier, earlier: classifier, topics: topicsOf(parts.journal.state, classifier, () => false) };
    const step = await parts.jobs.run('predict', (job) => recordPredictions(parts, space, taught, job));
    await proposePredictions(parts, 'surest', step);
  }

  private async cluster(isFirst: boolean): Promise<void> {
    const { parts, options } = this;
    const scores = this.scores();
    await this.pay('cluster');
    if (!isFirst) this.rounds.push(scores);
    const start = performance.now();
    const schedule = options.plain ? plainSettings(countClusterable(parts), this.rounds.length) : {};
    await cluster(parts, { ...schedule, ...options.chosen });
    this.clusterSeconds += (performance.now() - start) / 1000;
  }

  private async validate(): Promise<void> {
    const { parts, truth } = this;
    const { id: candidate, images, into, likely, hint } = (await nextCandidate(parts))!;
    const seen = [...images];
    const kind = into ? this.kinds.get(into.id) : majority(seen.map((image) => truth[image])).label;
    const selected = seen.filter((image) => truth[image] !== kind);
    if (seen.length - selected.length < APPROVE_FROM * seen.length) {
      await this.pay('dissolve');
      return passOver(parts, candidate, 'dismiss');
    }
    // Names help only a product that learns from them. Taking the suggested one is free, and typing one costs a click.
    const givesName = parts.learning.isOn && !into;
    const like = likely && this.kinds.get(likely.id) === kind ? likely.id : undefined;
    const isHintRight = !!hint && lastName(hint) === kind;
    const typing = (givesName || hint) && !like && !isHintRight ? 1 : 0;
    const typed = givesName || hint ? (kind ?? '') : '';
    const clicks = await this.pay('approve', 1 + selected.length + typing);
    const approval = { candidate, selected, seen, clicks, like, name: isHintRight ? hint : typed, flagged: false };
    const { cluster } = await approve(parts, { ...approval, selection: 'remove' });
    this.kinds.set(cluster, kind);
  }

  private async grow(): Promise<void> {
    const { parts, truth } = this;
    const { cluster, bookmark, images } = (await growPage(parts))!;
    const { id } = cluster;
    const wrong = [...images].filter((image) => truth[image] !== this.kinds.get(id));
    const purity = (images.length - wrong.length) / images.length;
    const isMixed = purity >= REFUSE_UNDER && purity < ACCEPT_FROM;

    if (images.length === 0) {
      await this.pay('next');
      await stopGrowing(parts, id);
    } else if (isMixed && bookmark.search.page > bookmark.search.low) {
      await this.pay('step');
      await setPageByPage(parts, id, bookmark, true);
    } else {
      const selected = isMixed ? wrong : [];
      const choice = purity < REFUSE_UNDER ? 'refuse' : 'remove';
      const taking = isMixed ? 'trim' : 'accept';
      const clicks = await this.pay(choice === 'refuse' ? 'refuse' : taking, 1 + selected.length);
      await judgePage(parts, { cluster: id, bookmark, choice, selected, seen: [...images], clicks });
    }
  }

  private scores(): RoundScores {
    const { space } = this.parts.features;
    const { state } = this.parts.journal;
    const clusters = Array.from(state.clusters.values(), ({ number, size }) => ({
      size,
      right: majority(Array.from(state.imagesOf(number), (image) => this.truth[image])).count,
    }));
    return {
      clicks: this.clicks,
      completeness: state.sorted / space.count,
      clusters: clusters.length,
      efficiency: state.sorted / this.clicks || 0,
      precision: mean(clusters, ({ right, size }) => right / size) ?? 0,
      objectPrecision: sum(clusters, ({ right }) => right) / state.sorted || 0,
      clusterSeconds: this.clusterSeconds,
    };
  }
}

/** The simulated user sorts a rehearsal, so that the person's own decisions are neither seen nor touched. */
export async function simulate(
  parts: Parameters<typeof rehearse>[0],
  space: FeatureSpace,
  truth: (string | undefined)[],
  options: SimulationOptions,
  checkpoint: () => Promise<void>,
) {
  const rehearsal = rehearse(parts, space, options);
  const user = new SimulatedUser(rehearsal, truth, options, checkpoint);
  await user.run().finally(() => {
    space.release();
    rehearsal.learning.close();
  });
  return { user, rehearsal };
}
