import { greatest, sum } from 'd3-array';
import type { Branch, Branches } from '../branches.ts';
import { HOLDER } from '../cluster.ts';
import { tidyPath } from './paths.ts';

/** What a label needs to know of a cluster. */
interface Bearer extends Branch {
  readonly rejected: Set<number>;
  readonly formerLabels: Set<string>;
  readonly size: number;
  readonly number: number;
}

interface Index<Cluster> {
  byLabel: Map<string, Cluster[]>;
  byFormerLabel: Map<string, Cluster[]>;
  byCluster: Map<string, string>;
}

function listUnder<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  if (!lists.has(key)) lists.set(key, []);
  lists.get(key)!.push(value);
}

/**
 * The project's labels. A label is a path of names, which any number of clusters may bear. It outlives them: a cluster
 * that has lost all of its images still counts here, and so do its rejections.
 */
export class Labels<Cluster extends Bearer> {
  /** Every cluster that was not merged into another. */
  readonly bearers = new Set<Cluster>();
  private index?: Index<Cluster>;

  constructor(private readonly branches: Branches) {}

  /** The cluster that was made last, and so comes last in the index. */
  private newest?: Cluster;

  add(cluster: Cluster): void {
    this.bearers.add(cluster);
    this.newest = cluster;
    this.renamed(cluster.id);
  }

  /** For a cluster that was merged into another, which takes over all that it stood for. */
  remove(cluster: Cluster): void {
    this.bearers.delete(cluster);
    this.newest = undefined;
    this.renamed();
  }

  /** Call it when a name or a branch has changed, with the node's id if only one has. */
  renamed(node?: string): void {
    const { index, newest } = this;
    if (!index || !newest || newest.id !== node || newest.formerLabels.size > 0) {
      this.index = undefined;
      return;
    }
    // Most names are given to a cluster that was just made. Indexing all anew for each would slow opening a long log.
    const before = this.of(newest);
    const others = this.clustersOf(before).filter((cluster) => cluster !== newest);
    if (others.length > 0) index.byLabel.set(before, others);
    else index.byLabel.delete(before);
    const label = this.branches.labelOf(newest);
    index.byCluster.set(newest.id, label);
    if (label) index.byLabel.set(label, [...this.clustersOf(label), newest]);
  }

  private get indexed() {
    if (this.index) return this.index;
    const byLabel = new Map<string, Cluster[]>();
    const byFormerLabel = new Map<string, Cluster[]>();
    const byCluster = new Map<string, string>();
    for (const cluster of this.bearers) {
      const label = this.branches.labelOf(cluster);
      byCluster.set(cluster.id, label);
      if (label) listUnder(byLabel, label, cluster);
      for (const former of cluster.formerLabels) listUnder(byFormerLabel, former, cluster);
    }
    this.index = { byLabel, byFormerLabel, byCluster };
    return this.index;
  }

  /** In order of their first use. */
  get all(): string[] {
    return [...this.indexed.byLabel.keys()];
  }

  /** Empty for the unsorted, and for a cluster that has no label. */
  of(cluster: Cluster | undefined): string {
    return (cluster && this.indexed.byCluster.get(cluster.id)) ?? '';
  }

  clustersOf(label: string): Cluster[] {
    return this.indexed.byLabel.get(label) ?? [];
  }

  /** The cluster and all others with its label. */
  namesakesOf(cluster: Cluster): Cluster[] {
    const label = this.of(cluster);
    return label ? this.clustersOf(label) : [cluster];
  }

  /** Whether the person took the image out of that label. */
  rejects(label: string, image: number): boolean {
    return this.clustersOf(label).some(({ rejected }) => rejected.has(image));
  }

  /** Whether they took it out of a cluster that had that label before it was renamed. */
  formerlyRejects(label: string, image: number): boolean {
    return this.indexed.byFormerLabel.get(label)?.some(({ rejected }) => rejected.has(image)) ?? false;
  }

  sizeOf(label: string): number {
    return sum(this.clustersOf(label), ({ size }) => size);
  }

  /** The cluster that stands for a label, if the label has any images. */
  largestOf(label: string): Cluster | undefined {
    const largest = greatest(this.clustersOf(label), ({ size }) => size);
    return largest?.size ? largest : undefined;
  }

  isInUse(label: string): boolean {
    return this.clustersOf(label).some(({ size }) => size > 0);
  }

  /** What keeps a classifier's label in the tree, whether or not any image is sorted under it. */
  holderOf(label: string): Cluster | undefined {
    return this.clustersOf(label).find(({ number }) => number === HOLDER);
  }

  isInUseOrHeld(label: string): boolean {
    return this.isInUse(label) || !!this.holderOf(label);
  }

  /** The one label in use that has this name under some branch. */
  endingWith(name: string): string | undefined {
    const ending = `/${name.toLowerCase()}`;
    const found = this.all.filter((label) => label.toLowerCase().endsWith(ending) && this.isInUseOrHeld(label));
    return found.length === 1 ? found[0] : undefined;
  }

  /** The label that is written so, or else the first that differs only in letter case. */
  spelledLike(text: string): string | undefined {
    if (this.indexed.byLabel.has(text)) return text;
    const lower = text.toLowerCase();
    return this.all.find((label) => label.toLowerCase() === lower);
  }

  /** The label that typed text stands for. Letter case, and the branches above a name that is unique, may be left out. */
  meantBy(typed: string): string | undefined {
    if (this.indexed.byLabel.has(typed.trim())) return typed.trim();
    return this.spelledLike(tidyPath(typed)) ?? this.endingWith(tidyPath(typed));
  }

  /** The images that were taken out of the cluster or of its label. */
  rejectedFrom(cluster: Cluster): ReadonlySet<number> {
    const namesakes = this.namesakesOf(cluster);
    return namesakes.length === 1 ? cluster.rejected : new Set(namesakes.flatMap(({ rejected }) => [...rejected]));
  }

  /** Giving images a label takes back their rejections from it. */
  accepted(cluster: Cluster, images: Iterable<number>): void {
    for (const { rejected } of this.namesakesOf(cluster)) {
      if (rejected.size === 0) continue;
      for (const image of images) rejected.delete(image);
    }
  }
}
