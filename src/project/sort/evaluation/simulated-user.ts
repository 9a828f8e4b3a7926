import { greatest, mean, rollup, sum } from 'd3-array';
import { plainSettings, type ClusterSettings } from '../../../sorting/schedule.ts';
import type { RoundScores } from '../../../storage/schema.ts';
import { cluster, countClusterable } from '../loop/clustering.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import { growPage, judgePage, setPageByPage, stopGrowing } from '../loop/growing.ts';
import { overview } from '../overview.ts';
import type { SortProject } from '../sort-project.ts';
import { approve, nextCandidate, passOver } from '../loop/validating.ts';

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
}

export interface Action {
  kind: 'cluster' | 'approve' | 'dissolve' | 'accept' | 'refuse' | 'trim' | 'step' | 'next';
  clicks: number;
}

class OutOfClicks extends Error {}

function majority(labels: (string | undefined)[]): [label: string | undefined, count: number] {
  return greatest(
    rollup(
      labels,
      ({ length }) => length,
      (label) => label,
    ),
    ([, count]) => count,
  )!;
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
    private readonly project: SortProject,
    private readonly truth: (string | undefined)[],
    private readonly options: SimulationOptions,
    private readonly checkpoint: () => Promise<void>,
  ) {}

  async run(): Promise<void> {
    const { project, options } = this;
    let [idle, before] = [0, 0];
    try {
      for (let first = true; countClusterable(project) > 0; first = false) {
        // A training takes about as long as a person does over a page.
        await project.learning.catchUp();
        const { next } = await overview(project);
        if (next === 'validate') await this.validate();
        else if (next === 'grow') await this.grow();
        else {
          const { sorted } = project.journal.state;
          [idle, before] = [first || sorted > before ? 0 : idle + 1, sorted];
          if (options.clicks === undefined ? this.rounds.length + 1 === ROUNDS : idle === MOST_IDLE_ROUNDS) break;
          await this.cluster(first);
        }
      }
    } catch (error) {
      if (!(error instanceof OutOfClicks)) throw error;
    }
    if (project.learning.problem) throw new Error(project.learning.problem);
    this.rounds.push(this.scores());
  }

  private async pay(kind: Action['kind'], clicks = 1): Promise<number> {
    await this.checkpoint();
    if (this.clicks + clicks > (this.options.clicks ?? Infinity)) throw new OutOfClicks();
    this.clicks += clicks;
    this.actions.push({ kind, clicks });
    return clicks;
  }

  private async cluster(first: boolean): Promise<void> {
    const { project, options } = this;
    const scores = this.scores();
    await this.pay('cluster');
    if (!first) this.rounds.push(scores);
    const start = performance.now();
    await cluster(project, {
      ...(options.plain && plainSettings(countClusterable(project), this.rounds.length)),
      ...options.chosen,
    });
    this.clusterSeconds += (performance.now() - start) / 1000;
  }

  private async validate(): Promise<void> {
    const { project, truth } = this;
    const { id: candidate, images, into, likely } = (await nextCandidate(project))!;
    const seen = [...images];
    const kind = into ? this.kinds.get(into.id) : majority(seen.map((image) => truth[image]))[0];
    const selected = seen.filter((image) => truth[image] !== kind);
    if (seen.length - selected.length < APPROVE_FROM * seen.length) {
      await this.pay('dissolve');
      return passOver(project, candidate, 'dismiss');
    }
    // Names help only a product that learns from them. Taking the suggested one is free, and typing one costs a click.
    const names = project.learning.on && !into;
    const like = likely && this.kinds.get(likely.id) === kind ? likely.id : undefined;
    const clicks = await this.pay('approve', 1 + selected.length + +(names && !like));
    const approval = { candidate, selected, seen, clicks, like, name: names ? (kind ?? '') : '', flagged: false };
    this.kinds.set(await approve(project, { ...approval, selection: 'remove' }), kind);
  }

  private async grow(): Promise<void> {
    const { project, truth } = this;
    const page = (await growPage(project))!;
    const {
      cluster: { id },
      bookmark,
      images,
    } = page;
    const wrong = [...images].filter((image) => truth[image] !== this.kinds.get(id));
    const purity = (images.length - wrong.length) / images.length;
    const isMixed = purity >= REFUSE_UNDER && purity < ACCEPT_FROM;

    if (images.length === 0) {
      await this.pay('next');
      await stopGrowing(project, id);
    } else if (isMixed && bookmark.search.page > bookmark.search.low) {
      await this.pay('step');
      await setPageByPage(project, id, bookmark, true);
    } else {
      const selected = isMixed ? wrong : [];
      const choice = purity < REFUSE_UNDER ? 'refuse' : 'remove';
      const clicks = await this.pay(choice === 'refuse' ? 'refuse' : isMixed ? 'trim' : 'accept', 1 + selected.length);
      await judgePage(project, { cluster: id, bookmark, choice, selected, seen: [...images], clicks });
    }
  }

  private scores(): RoundScores {
    const { space, journal } = this.project;
    const { state } = journal;
    const clusters = Array.from(state.clusters.values(), ({ number, size }) => ({
      size,
      right: majority(Array.from(state.imagesOf(number), (image) => this.truth[image]))[1],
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
  project: SortProject,
  space: FeatureSpace,
  truth: (string | undefined)[],
  options: SimulationOptions,
  checkpoint: () => Promise<void>,
) {
  const rehearsal = project.rehearse(space, options);
  const user = new SimulatedUser(rehearsal, truth, options, checkpoint);
  await user.run().finally(() => {
    space.release();
    rehearsal.learning.close();
  });
  return { user, rehearsal };
}
