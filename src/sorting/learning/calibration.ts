const logit = (chance: number) => Math.log(chance / (1 - Math.min(chance, 1 - 1e-6)));

/** Trained on the easy images, the classifier is too sure of itself at both ends. */
const SLOPE = 0.6;
/** Until one of its pages has been judged, a label's best few candidates are given at least this chance. */
const BENEFIT_OF_THE_DOUBT = 0.85;

/**
 * Turns the classifier's raw chances into ones that pages bear out. Unsorted images count as negatives in training,
 * so the raw ones start too low. Each judged page then moves a shared offset a little, and its label's own a lot.
 */
export class Calibration {
  private shared = 1.5;
  private readonly own = new Map<string, number>();

  private offset(label: string, leading: number): number {
    return this.own.get(label) ?? Math.max(0, logit(BENEFIT_OF_THE_DOUBT) - SLOPE * logit(leading) - this.shared);
  }

  /** `leading` is a raw chance that is typical of the label's best few candidates. */
  of(label: string, leading: number): (raw: number) => number {
    const offset = this.shared + this.offset(label, leading);
    return (raw) => 1 / (1 + Math.exp(-SLOPE * logit(raw) - offset));
  }

  observe(label: string, leading: number, expected: number, found: number): void {
    this.own.set(label, this.offset(label, leading) + 2 * (found - expected));
    this.shared += 0.1 * (found - expected);
  }

  /** A new training has taken in a part of what the offsets stood for. */
  fade(): void {
    for (const [label, offset] of this.own) this.own.set(label, offset / 2);
  }
}
