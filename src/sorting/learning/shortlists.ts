import { nearestFirst } from '../ranking.ts';

/** The unsorted images that may have one label, likeliest first, with the classifier's raw chance for each. */
export interface Shortlist {
  images: Uint32Array;
  chances: Float32Array;
}

/** An image is on at most 1 / this many lists, and in practice on a few. */
const LEAST_CHANCE = 0.01;

export class Shortlists {
  private readonly lists: { images: number[]; chances: number[] }[];

  constructor(labels: number) {
    this.lists = Array.from({ length: labels }, () => ({ images: [], chances: [] }));
  }

  add(image: number, chances: Float32Array): void {
    for (let label = 0; label < chances.length; label++) {
      if (chances[label] < LEAST_CHANCE) continue;
      this.lists[label].images.push(image);
      this.lists[label].chances.push(chances[label]);
    }
  }

  sorted(): Shortlist[] {
    return this.lists.map(({ images, chances }) => {
      const order = nearestFirst(Float32Array.from(chances, (chance) => 1 / chance));
      return { images: order.map((at) => images[at]), chances: Float32Array.from(order, (at) => chances[at]) };
    });
  }
}
