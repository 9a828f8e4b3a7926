import { nearestFirst } from '../ranking.ts';

/** The unsorted images that may have one label, likeliest first, with the classifier's raw probability for each. */
export interface Shortlist {
  images: Uint32Array;
  probabilities: Float32Array;
}

/** Less likely images are left out, so that an image is on a few lists and not on all. */
const LEAST_PROBABILITY = 0.01;

export class Shortlists {
  private readonly lists: { images: number[]; probabilities: number[] }[];

  constructor(labels: number) {
    this.lists = Array.from({ length: labels }, () => ({ images: [], probabilities: [] }));
  }

  add(image: number, probabilities: Float32Array): void {
    for (let label = 0; label < probabilities.length; label++) {
      if (probabilities[label] < LEAST_PROBABILITY) continue;
      this.lists[label].images.push(image);
      this.lists[label].probabilities.push(probabilities[label]);
    }
  }

  sorted(): Shortlist[] {
    return this.lists.map(({ images, probabilities }) => {
      const order = nearestFirst(Float32Array.from(probabilities, (probability) => 1 / probability));
      return {
        images: order.map((at) => images[at]),
        probabilities: Float32Array.from(order, (at) => probabilities[at]),
      };
    });
  }
}
