import { Branches } from './branches.ts';
import { Checks, type LabelMark } from './checks.ts';
import type { Cluster } from './cluster.ts';
import type { Change, Decision, Verb } from './decisions.ts';
import { Partition, UNSORTED } from './partition.ts';
import { Assignments } from './record/assignments.ts';
import type { LabelDetails } from './record/label-details.ts';
import { Labels } from './record/labels.ts';
import { PredictedLabels } from './record/predicted-labels.ts';
import { applyPrediction, overrulePredictions } from './record/predicting.ts';
import { amendSamples, tabulate, type SampleDetails, type TabledSample } from './record/samples.ts';
import type { Round } from './round.ts';

export type { Cluster } from './cluster.ts';
export type { Round } from './round.ts';
export { UNSORTED } from './partition.ts';

/** Everything that follows from a list of decisions. */
export class SortState extends Partition {
  readonly branches = new Branches();
  readonly labels = new Labels<Cluster>(this.branches);
  /** What the person typed, by label and by sample. */
  readonly labelDetails = new Map<string, LabelDetails>();
  readonly sampleDetails = new Map<string, SampleDetails>();
  /** By folded name, oldest first. */
  readonly tabledSamples = new Map<string, TabledSample[]>();
  readonly assignments: Assignments;
  readonly checks = new Checks();
  readonly predicted = new PredictedLabels();
  /** The bearers of a classifier's labels, by id. They have no images. */
  readonly holders = new Map<string, Cluster>();
  /** Images that were kept from a page on which others were rejected. */
  readonly borderline: Readonly<{ images: Uint32Array }>[] = [];
  /** An image and a label that someone else proposed for it in vain, with a space between. */
  readonly overruled = new Set<string>();
  /** The latest round. */
  round?: Round;
  /** How many rounds came from a clusterer. */
  clusterings = 0;
  readonly settled = new Set<string>();
  /** In order of skipping. */
  readonly skipped = new Set<string>();
  /** The totals after each decision. */
  readonly progress: Readonly<{ clicks: number; sorted: number }>[] = [Object.freeze({ clicks: 0, sorted: 0 })];
  clicks = 0;
  readonly everRejected = new Set<number>();

  constructor(images: number, decisions: Iterable<Decision> = []) {
    super(images);
    this.assignments = new Assignments(images);
    for (const decision of decisions) this.apply(decision);
  }

  override extend(images: number): void {
    super.extend(images);
    this.assignments.extend(images);
  }

  /** Its label, or failing that its number. */
  titleOf(cluster: Cluster): string {
    return this.branches.labelOf(cluster) || `Cluster ${cluster.number}`;
  }

  /** The cluster that carries on for this one: itself, the one that it was merged into, or another with its label. */
  successorOf(id: string): Cluster | undefined {
    const cluster = this.holders.get(id) ?? this.mergedAs(id);
    if (!cluster || this.clusters.has(cluster.id)) return cluster;
    return this.labels.namesakesOf(cluster).find(({ size }) => size > 0);
  }

  /** What stands for a predicted label now: its holder, or the cluster that carries on for the one that it was. */
  bearerFor(id: string): Cluster | undefined {
    return this.holders.get(id) ?? this.successorOf(id);
  }

  /** Whether it is a holder, or a cluster that may have ended. */
  hasMade(id: string): boolean {
    return this.holders.has(id) || this.everMade.has(id);
  }

  /** The label of a holder or a cluster, also of one that has ended. */
  labelLeftBy(id: string): string {
    return this.labels.of(this.holders.get(id) ?? this.mergedAs(id));
  }

  canOffer(cluster: Cluster, image: number): boolean {
    return (
      this.owners[image] === UNSORTED && !this.labels.namesakesOf(cluster).some(({ rejected }) => rejected.has(image))
    );
  }

  apply(decision: Decision): void {
    const { verb, changes, clicks } = decision;
    if (verb === 'cluster') {
      this.clusterings++;
      for (const cluster of this.clusters.values()) cluster.refusals = 0;
    }
    for (const change of changes) this.change(change, decision);
    this.attribute(decision);
    overrulePredictions(this, changes);
    this.account(verb, changes, clicks);
    this.clicks += clicks;
    this.progress.push(Object.freeze({ clicks: this.clicks, sorted: this.sorted }));
  }

  /** Runs once all of a decision's changes are made, since a new cluster gets its label after its images. */
  private attribute(decision: Decision): void {
    for (const change of decision.changes) {
      if (change.kind === 'show') this.attributeConfirmation(change.cluster, change.images, decision);
      if (change.kind !== 'accept') continue;
      const cluster = this.clusters.get(change.cluster);
      if (!cluster) continue;
      const images = change.images.filter((image) => this.owners[image] === cluster.number);
      this.assignments.note(decision, this.branches.labelOf(cluster), images);
      // Few images were ever rejected, and finding a label's clusters takes a pass over all of them.
      if (images.some((image) => this.everRejected.has(image))) this.labels.accepted(cluster, images);
    }
  }

  /** A file's label that the person has seen and let stand is theirs from then on. */
  private attributeConfirmation(id: string, shown: Uint32Array, decision: Decision): void {
    const cluster = this.clusters.get(id);
    if (!cluster || decision.verb === 'table') return;
    const images = shown.filter(
      (image) => this.owners[image] === cluster.number && this.assignments.of(image)?.by === 'file',
    );
    if (images.length > 0) this.assignments.note(decision, this.branches.labelOf(cluster), images);
  }

  /** Sends members back to the unsorted. */
  private release(cluster: Cluster, images: Uint32Array, decision: Decision): void {
    const members = images.filter((image) => this.owners[image] === cluster.number);
    if (members.length === 0) return;
    this.assignments.note(decision, this.branches.labelOf(cluster), members);
    for (const image of members) this.move(image, undefined);
  }

  /** Notes what a decision cost and gave, which the growing policy and the classifier go by. */
  private account(verb: Verb, changes: Change[], clicks: number): void {
    const cluster = this.clusters.get(changes.find((change) => 'cluster' in change)?.cluster ?? '');
    if (this.round && (verb === 'approve' || verb === 'dismiss')) {
      this.round.verdicts.push(verb === 'approve');
      this.round.clicks += clicks;
      if (cluster && changes.some(({ kind }) => kind === 'create')) this.round.clusters.push(cluster);
    }
    if (verb !== 'grow' || !cluster) return;
    cluster.growingClicks += clicks;
    if (!changes.some(({ kind }) => kind === 'reject')) return;
    const kept = changes.find((change) => change.kind === 'accept');
    if (kept) this.borderline.push(Object.freeze({ images: kept.images }));
  }

  private change(change: Change, decision: Decision): void {
    switch (change.kind) {
      case 'propose':
        this.round = {
          id: change.round,
          size: change.size ?? 0,
          sortedBefore: this.sorted,
          byClusterer: decision.verb === 'cluster',
          verdicts: [],
          clicks: 1,
          clusters: [],
        };
        return;
      case 'branch':
      case 'place':
      case 'unbranch':
        this.branches.apply(change);
        return this.labels.renamed(change.kind === 'place' ? change.node : undefined);
      case 'rename':
        return this.rename(this.everMade.get(change.cluster) ?? this.holders.get(change.cluster), change.name);
      case 'describe':
        if (change.details) this.labelDetails.set(change.label, change.details);
        else this.labelDetails.delete(change.label);
        return;
      case 'sample':
        return amendSamples(this.sampleDetails, change);
      case 'tabulate':
        return tabulate(this.tabledSamples, change);
      case 'audit':
      case 'confirm':
        return this.noteCheck(change);
      case 'overrule':
        for (const image of change.images) this.overruled.add(`${image} ${change.label}`);
        return;
      case 'settle':
        this.settled.add(change.candidate);
        return;
      case 'skip':
        this.skipped.delete(change.candidate);
        this.skipped.add(change.candidate);
        return;
      case 'hold':
      case 'unhold':
      case 'predict':
      case 'unpredict':
        return applyPrediction(this, change, decision);
      case 'create':
        return this.labels.add(this.create(change.cluster));
      default:
        return this.changeCluster(change, decision);
    }
  }

  private noteCheck(change: Extract<Change, { kind: 'audit' | 'confirm' }>): void {
    const markOf = (cluster?: Cluster): LabelMark | undefined =>
      cluster && { cluster: cluster.id, title: this.titleOf(cluster) };
    for (const image of change.images) {
      const given = markOf(this.clusterOf(image));
      if (change.kind === 'confirm') {
        if (given) this.checks.confirmed.set(image, given);
        continue;
      }
      const truth = markOf(this.clusters.get(change.truth ?? ''));
      // The true label is missing if the project has lost all of its images. That is not "no label fits".
      if (change.truth && !truth) continue;
      this.checks.answer(image, { given, wasValidated: this.seen[image] === 1, truth });
    }
  }

  /** A cluster that has ended is renamed too, along with its label. */
  private rename(cluster: Cluster | undefined, name: string): void {
    if (!cluster) return;
    if (cluster.name) cluster.formerLabels.add(this.branches.labelOf(cluster));
    cluster.name = name;
    this.labels.renamed(cluster.id);
  }

  private changeCluster(change: Extract<Change, { cluster: string }>, decision: Decision): void {
    const holder = change.kind === 'reject' ? this.holders.get(change.cluster) : undefined;
    const cluster = this.clusters.get(change.cluster) ?? holder;
    if (!cluster) return;
    switch (change.kind) {
      case 'accept':
        if (change.images.length > 0) cluster.refusals = 0;
        for (const image of change.images) {
          if (this.owners[image] !== cluster.number) this.seen[image] = 0;
          this.move(image, cluster);
        }
        break;
      case 'reject':
        for (const image of change.images) {
          cluster.rejected.add(image);
          this.everRejected.add(image);
        }
        this.release(cluster, change.images, decision);
        break;
      case 'show':
        for (const image of change.images) if (this.owners[image] === cluster.number) this.seen[image] = 1;
        break;
      case 'doubt':
        cluster.refusals++;
        for (const image of change.images) cluster.doubted.add(image);
        break;
      case 'rest':
        cluster.restingIn = this.clusterings;
        break;
      case 'flag':
        cluster.flagged = change.flagged;
        break;
      case 'apart':
        cluster.apart.add(change.other);
        break;
      case 'merge':
        this.merge(cluster, this.clusters.get(change.into));
        break;
      case 'dissolve':
        this.release(cluster, this.imagesOf(cluster.number), decision);
        break;
      case 'bookmark':
        cluster.bookmark = change.bookmark;
        break;
      case 'finish':
        cluster.bookmark = undefined;
        cluster.grownAmong = change.among;
        break;
    }
    // Only when its images are missing from the project does a new cluster get none.
    if (cluster.size === 0) this.clusters.delete(cluster.id);
  }

  private merge(cluster: Cluster, into: Cluster | undefined): void {
    if (!into || into === cluster) return;
    for (const image of cluster.rejected) {
      if (this.owners[image] !== into.number) into.rejected.add(image);
    }
    for (const image of this.imagesOf(cluster.number)) this.move(image, into);
    this.checks.merge(cluster.id, into.id);
    for (const image of cluster.doubted) into.doubted.add(image);
    for (const label of [...cluster.formerLabels, this.branches.labelOf(cluster)]) into.formerLabels.add(label);
    cluster.mergedInto = into;
    this.labels.remove(cluster);
    into.name ||= cluster.name;
    into.flagged ||= cluster.flagged;
  }
}
