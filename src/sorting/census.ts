/** One object, as far as its metadata goes. What is unknown is NaN. */
export interface Specimen {
  sample: string;
  label: string;
  unseen: boolean;
  /** Only if its label is a classifier's. */
  score?: number;
  /** Cubic metres sampled. */
  volume: number;
  /** The share of the sample that was imaged. */
  fraction: number;
  /** In cubic millimetres. */
  biovolume: number;
}

export interface Tally {
  count: number;
  unseen: number;
  /** How many have their label from a classifier, and the sum of their scores. */
  predicted: number;
  scores: number;
  /** Objects, and cubic millimetres, in a cubic metre. NaN if any object lacks a value that they need. */
  concentration: number;
  biovolume: number;
}

const NONE: Tally = { count: 0, unseen: 0, predicted: 0, scores: 0, concentration: 0, biovolume: 0 };

/**
 * The volume in mm³ of a spheroid with those two axes, or without them, of the sphere with that cross-section.
 * `pixel` is a pixel's side in mm, and the other arguments are in pixels.
 */
export function biovolumeOf(pixel: number, area: number, major: number, minor: number): number {
  const cubic = major > 0 && minor > 0 ? major * minor ** 2 : ((4 * area) / Math.PI) ** 1.5;
  return (Math.PI / 6) * cubic * pixel ** 3;
}

/** Counts by sample and label, and the size spectrum. An object adds 1 / (volume × fraction) to a concentration. */
export class Census {
  private readonly samples = new Map<string, { tallies: Map<string, Tally>; empty: Tally }>();
  private readonly labels = new Set<string>();
  private readonly octaves = new Map<number, number>();
  private readonly sized = new Set<string>();

  add({ sample, label, unseen, score, volume, fraction, biovolume }: Specimen): void {
    const weight = volume > 0 && fraction > 0 ? 1 / (volume * fraction) : NaN;
    // The tally of a label that the sample lacks. Multiplying by 0 keeps NaN where the volume or size is unknown.
    const empty = { ...NONE, concentration: 0 * weight, biovolume: 0 * weight * biovolume };
    const own = this.samples.get(sample) ?? { tallies: new Map<string, Tally>(), empty };
    const tally = own.tallies.get(label) ?? { ...NONE };
    this.samples.set(sample, own);
    own.tallies.set(label, tally);
    this.labels.add(label);
    tally.count++;
    if (unseen) tally.unseen++;
    if (score !== undefined) tally.predicted++;
    tally.scores += score ?? 0;
    tally.concentration += weight;
    tally.biovolume += weight * biovolume;
    if (!(weight * biovolume > 0)) return;
    const octave = Math.floor(Math.log2(biovolume));
    this.octaves.set(octave, (this.octaves.get(octave) ?? 0) + weight * biovolume);
    this.sized.add(sample);
  }

  /** Every label in every sample, zeros included. */
  *rows(): Generator<{ sample: string; label: string } & Tally> {
    const labels = [...this.labels].sort();
    for (const sample of [...this.samples.keys()].sort()) {
      const { tallies, empty } = this.samples.get(sample)!;
      for (const label of labels) yield { sample, label, ...(tallies.get(label) ?? empty) };
    }
  }

  /** The normalised biovolume size spectrum, in octaves of volume, as the mean of the samples that have one. */
  spectrum(): { diameter: number; density: number }[] {
    return [...this.octaves]
      .sort(([a], [b]) => a - b)
      .map(([octave, biovolume]) => ({
        diameter: Math.cbrt((6 * 2 ** (octave + 0.5)) / Math.PI),
        density: biovolume / 2 ** octave / this.sized.size,
      }));
  }
}
