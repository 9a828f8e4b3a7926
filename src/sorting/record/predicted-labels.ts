export type PredictionChange<Images> =
  /** Makes a holder: a bearer with no images, by which a classifier's label lives in the tree. */
  | { kind: 'hold'; holder: string }
  | { kind: 'unhold'; holder: string }
  /** Drops all earlier predictions. */
  | { kind: 'unpredict' }
  /** `bearer` is the label's holder, or a cluster that has no label. There is a score for each image. */
  | { kind: 'predict'; bearer: string; images: Images; scores: Float32Array; isFamiliar: boolean };

/** What the images of one change have in common. */
export interface PredictedGroup {
  /** The classifier's name, and when it predicted. */
  source?: string;
  at?: number;
  bearer: string;
  isFamiliar: boolean;
}

/** What the latest classifier said of the images that no cluster holds. Read it through `standing.ts`. */
export class PredictedLabels {
  groups: Readonly<PredictedGroup>[] = [];
  /** How many images are still unfamiliar. */
  unfamiliar = 0;
  /** How many rounds of clustering came before these predictions. */
  clusteringsBefore = 0;
  /** For each image, its group's index plus 1, or 0 for none. Empty while nothing is predicted. */
  private indices = new Uint32Array();
  private scores = new Float32Array();

  /** Makes room for that many images. */
  reset(images: number, clusterings: number): void {
    this.groups = [];
    this.unfamiliar = 0;
    this.clusteringsBefore = clusterings;
    this.indices = new Uint32Array(images);
    this.scores = new Float32Array(images);
  }

  add(group: PredictedGroup, images: Uint32Array, scores: Float32Array): void {
    this.groups.push(Object.freeze(group));
    images.forEach((image, i) => {
      this.indices[image] = this.groups.length;
      this.scores[image] = scores[i];
    });
    if (!group.isFamiliar) this.unfamiliar += images.length;
  }

  /** The index of the image's group, or -1. */
  groupOf(image: number): number {
    return image < this.indices.length ? this.indices[image] - 1 : -1;
  }

  scoreOf(image: number): number {
    return this.scores[image];
  }

  isUnfamiliar(image: number): boolean {
    const group = this.groupOf(image);
    return group >= 0 && !this.groups[group].isFamiliar;
  }

  erase(image: number): void {
    if (this.groupOf(image) < 0) return;
    if (this.isUnfamiliar(image)) this.unfamiliar--;
    this.indices[image] = 0;
  }
}
