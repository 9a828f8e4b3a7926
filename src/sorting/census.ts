/** One object, as far as its metadata goes. What is unknown is NaN. */
export interface Specimen {
  sample: string;
  label: string;
  unseen: boolean;
  /** Cubic metres sampled, and the share of the sample that was imaged. */
  volume: number;
  fraction: number;
  /** In cubic millimetres. */
  biovolume: number;
}

export interface Tally {
  count: number;
  unseen: number;
  /** Objects, and cubic millimetres, in a cubic metre. NaN if any object lacks a value that they need. */
  concentration: number;
  biovolume: number;
}

/** A spheroid from the two axes where both are known, or else the sphere with that area. In pixels, and mm a pixel. */
export function biovolumeOf(pixel: number, area: number, major: number, minor: number): number {
  const cubic = major > 0 && minor > 0 ? major * minor ** 2 : ((4 * area) / Math.PI) ** 1.5;
  return (Math.PI / 6) * cubic * pixel ** 3;
}

/** Counts by sample and label, and the size spectrum. Each object stands for 1 / (volume × fraction) a cubic metre. */
export class Census {
  private readonly samples = new Map<string, { tallies: Map<string, Tally>; empty: Tally }>();
  private readonly labels = new Set<string>();
  private readonly octaves = new Map<number, number>();
  private readonly sized = new Set<string>();

  add({ sample, label, unseen, volume, fraction, biovolume }: Specimen): void {
    const weight = volume > 0 && fraction > 0 ? 1 / (volume * fraction) : NaN;
    // Finding none is a concentration of zero only where the volume is known.
    const empty = { count: 0, unseen: 0, concentration: 0 * weight, biovolume: 0 * weight * biovolume };
    const own = this.samples.get(sample) ?? { tallies: new Map<string, Tally>(), empty };
    const tally = own.tallies.get(label) ?? { count: 0, unseen: 0, concentration: 0, biovolume: 0 };
    this.samples.set(sample, own);
    own.tallies.set(label, tally);
    this.labels.add(label);
    tally.count++;
    tally.unseen += +unseen;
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
