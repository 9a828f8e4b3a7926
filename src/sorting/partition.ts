import { newCluster, type Cluster } from './cluster.ts';

export const UNSORTED = 0;

/** Which cluster each image is in. It keeps the sizes right, and ends a cluster that loses its last image. */
export class Partition {
  /** For each image, its cluster's number. */
  owners: Uint32Array;
  /** For each image, 1 if its label is validated: a screen asked about it while it was in view, or it came in so. */
  seen: Uint8Array;
  readonly clusters = new Map<string, Cluster>();
  sorted = 0;
  private readonly numbered: Cluster[] = [];
  protected readonly everMade = new Map<string, Cluster>();

  constructor(images: number) {
    this.owners = new Uint32Array(images);
    this.seen = new Uint8Array(images);
  }

  /** Makes room for images added since. */
  extend(images: number): void {
    const { owners, seen } = this;
    this.owners = new Uint32Array(images);
    this.owners.set(owners);
    this.seen = new Uint8Array(images);
    this.seen.set(seen);
  }

  /** For a command from a screen, which may show a cluster that has gone since. */
  existingCluster(id: string): Cluster {
    const cluster = this.clusters.get(id);
    if (!cluster) throw new Error('That cluster no longer exists.');
    return cluster;
  }

  clusterOf(image: number): Cluster | undefined {
    return this.numbered[this.owners[image]];
  }

  /** The images of some cluster numbers, or the unsorted. */
  imagesOf(...numbers: number[]): Uint32Array<ArrayBuffer> {
    const { owners } = this;
    const sizeOf = (owner: number) => (owner === UNSORTED ? owners.length - this.sorted : this.numbered[owner].size);
    const images = new Uint32Array(numbers.reduce((sum, owner) => sum + sizeOf(owner), 0));
    const wanted = new Uint8Array(this.numbered.length + 1);
    for (const owner of numbers) wanted[owner] = 1;
    let found = 0;
    for (let image = 0; found < images.length; image++) {
      if (wanted[owners[image]]) images[found++] = image;
    }
    return images;
  }

  protected mergedAs(id: string): Cluster | undefined {
    let cluster = this.everMade.get(id);
    while (cluster?.mergedInto) cluster = cluster.mergedInto;
    return cluster;
  }

  protected create(id: string): Cluster {
    // Number 0 stands for the unsorted.
    const cluster = newCluster(id, Math.max(1, this.numbered.length));
    this.numbered[cluster.number] = cluster;
    this.clusters.set(id, cluster);
    this.everMade.set(id, cluster);
    return cluster;
  }

  protected move(image: number, to: Cluster | undefined): void {
    const from = this.clusterOf(image);
    if (from === to) return;
    if (!from) this.sorted++;
    else from.size--;
    if (from?.size === 0) this.clusters.delete(from.id);

    this.owners[image] = to?.number ?? UNSORTED;
    if (to) {
      to.size++;
      to.rejected.delete(image);
    } else {
      this.sorted--;
      this.seen[image] = 0;
    }
  }
}
