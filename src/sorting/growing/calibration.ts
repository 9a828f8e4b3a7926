import { POLICY } from './policy.ts';

const logit = (probability: number) => Math.log(probability / (1 - Math.min(probability, 1 - 1e-6)));

/**
 * Platt scaling, fitted online: it turns the classifier's probabilities into ones that judged pages bear out. Each page
 * moves an offset that all labels share a little, and its own label's offset a lot.
 */
export class Calibration {
  private sharedOffset: number = POLICY.initialOffset;
  private readonly labelOffsets = new Map<string, number>();

  private labelOffset(label: string, leading: number): number {
    const shortfall = logit(POLICY.leastInitialProbability) - POLICY.logitScale * logit(leading) - this.sharedOffset;
    return this.labelOffsets.get(label) ?? Math.max(0, shortfall);
  }

  /** `leading` is the uncalibrated probability of the label's leading candidates. */
  of(label: string, leading: number): (uncalibrated: number) => number {
    const offset = this.sharedOffset + this.labelOffset(label, leading);
    return (uncalibrated) => 1 / (1 + Math.exp(-POLICY.logitScale * logit(uncalibrated) - offset));
  }

  /** `error` is a page's purity less the purity that was expected. */
  observe(label: string, leading: number, error: number): void {
    this.labelOffsets.set(label, this.labelOffset(label, leading) + POLICY.labelOffsetRate * error);
    this.sharedOffset += POLICY.sharedOffsetRate * error;
  }

  afterTraining(): void {
    for (const [label, offset] of this.labelOffsets) this.labelOffsets.set(label, POLICY.labelOffsetDecay * offset);
  }
}
