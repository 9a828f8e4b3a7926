import type { Decision, Verb } from '../decisions.ts';

/** Who or what gave an image its label or took it away, and when. */
export interface Attribution extends Pick<Decision, 'source' | 'sourceKind'> {
  by: 'person' | 'colleague' | 'file' | 'folder';
  /** The person took it from among the proposals, so it is their decision whoever proposed it. */
  isChosen: boolean;
  at?: number;
  /** The label as it was then, before any renaming. */
  label: string;
}

const AUTHORS: Partial<Record<Verb, Attribution['by']>> = { table: 'file', settle: 'colleague', adopt: 'folder' };

/** For each image, the decision that last put it in a cluster or took it out. */
export class Assignments {
  private readonly attributions: (Attribution | undefined)[] = [undefined];
  private indices: Uint32Array;
  /** An image and a label that it had from a file before another replaced it, with a space between. */
  private readonly superseded = new Set<string>();

  constructor(images: number) {
    this.indices = new Uint32Array(images);
  }

  extend(images: number): void {
    const longer = new Uint32Array(images);
    longer.set(this.indices);
    this.indices = longer;
  }

  note({ verb, source, sourceKind, at }: Decision, label: string, images: Iterable<number>): void {
    const index = this.attributions.length;
    const by = sourceKind ? 'file' : (AUTHORS[verb] ?? 'person');
    this.attributions.push(Object.freeze({ by, isChosen: verb === 'settle', source, sourceKind, at, label }));
    for (const image of images) {
      const earlier = this.of(image);
      if (earlier?.by === 'file') this.superseded.add(`${image} ${earlier.label}`);
      this.indices[image] = index;
    }
  }

  of(image: number): Attribution | undefined {
    return this.attributions[this.indices[image]];
  }

  wasSuperseded(image: number, label: string): boolean {
    return this.superseded.has(`${image} ${label}`);
  }
}
