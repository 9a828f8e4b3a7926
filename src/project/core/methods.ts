import dinov2 from '../../../models/dinov2.json' with { type: 'json' };
import resnet18 from '../../../models/resnet18.json' with { type: 'json' };
import { version } from '../../../package.json' with { type: 'json' };

// What the methods records of both jobs share.

/** Each work as a paragraph cites it, and in full. */
const WORKS = {
  morphocluster: [
    'Schröder and Kiko 2022',
    'Schröder, S.-M. and Kiko, R. (2022). Assessing representation learning and clustering algorithms for computer-assisted image annotation: simulating and benchmarking MorphoCluster. Sensors 22(7), 2775.',
  ],
  whales: [
    'Joly et al. 2016',
    'Joly, A., Lombardo, J.-C., Champ, J. and Saloma, A. (2016). Unsupervised individual whales identification: spot the difference in the ocean. CLEF 2016 Working Notes.',
  ],
  resnet: [
    'He et al. 2016',
    'He, K., Zhang, X., Ren, S. and Sun, J. (2016). Deep residual learning for image recognition. IEEE Conference on Computer Vision and Pattern Recognition, 770–778.',
  ],
  dinov2: [
    'Oquab et al. 2023',
    'Oquab, M. et al. (2023). DINOv2: learning robust visual features without supervision. arXiv:2304.07193.',
  ],
  sift: [
    'Lowe 2004',
    'Lowe, D. G. (2004). Distinctive image features from scale-invariant keypoints. International Journal of Computer Vision 60, 91–110.',
  ],
  intervals: [
    'Fay and Feuer 1997',
    'Fay, M. P. and Feuer, E. J. (1997). Confidence intervals for directly standardized rates: a method based on the gamma distribution. Statistics in Medicine 16, 791–801.',
  ],
  biovolume: [
    'Moberg and Sosik 2012',
    'Moberg, E. A. and Sosik, H. M. (2012). Distance maps to estimate cell volume from two-dimensional plankton images. Limnology and Oceanography: Methods 10, 278–288.',
  ],
};

export const SOFTWARE = `Baleen ${version}`;

export interface ModelRecord {
  name: string;
  /** Of the published weights, or of the model's own file. */
  hash: string;
  source?: string;
}

export interface MethodsRecord {
  software: { name: string; version: string };
  paragraph: string;
  models: ModelRecord[];
  citations: string[];
}

/** Collects the works and networks that a paragraph names, as it is written. */
export class Credits {
  readonly models: ModelRecord[] = [];
  private readonly works = new Set<keyof typeof WORKS>();

  cite(work: keyof typeof WORKS): string {
    this.works.add(work);
    return `(${WORKS[work][0]})`;
  }

  network(which: 'resnet' | 'dinov2'): string {
    const { name, repository, revision, sha256 } = which === 'resnet' ? resnet18 : dinov2;
    if (!this.works.has(which))
      this.models.push({ name, hash: `sha256:${sha256}`, source: `${repository}@${revision}` });
    return `${name} ${this.cite(which)}`;
  }

  record(sentences: (string | false | undefined)[]): MethodsRecord {
    return {
      software: { name: 'Baleen', version },
      paragraph: sentences.filter(Boolean).join(' '),
      models: this.models,
      citations: Array.from(this.works, (work) => WORKS[work][1]).sort(),
    };
  }
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Rounded down, so that 100% means all. */
export const share = (fraction: number): string => `${Math.floor(1000 * fraction + 1e-9) / 10}%`;

export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);
