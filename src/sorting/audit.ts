import { sum } from 'd3-array';

/** A share, and its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const Z = 1.959964;

/** Wilson's score interval. With no sample anything is possible, and with the whole population nothing is in doubt. */
export function wilson(hits: number, sample: number, population = Infinity): Estimate {
  const value = hits / sample || 0;
  if (sample >= population) return { value, low: value, high: value };
  const middle = (hits + Z ** 2 / 2) / (sample + Z ** 2);
  const halfWidth = (Z * Math.sqrt(hits * (1 - value) + Z ** 2 / 4)) / (sample + Z ** 2);
  return { value, low: Math.max(0, middle - halfWidth), high: Math.min(1, middle + halfWidth) };
}

/** A sampled image: the label that it has, if it is sorted, and the one that the person gives it, if any fits. */
export interface Answer {
  given?: string;
  truth?: string;
}

export interface LabelCount {
  label: string;
  seen: number;
  unseen: number;
}

export interface LabelAudit extends LabelCount {
  /** How many of its unseen images were in the sample. */
  checked: number;
  precision: Estimate;
  recall: Estimate;
}

/**
 * Each label's precision and recall, from random samples of the images accepted unseen and of the unsorted. Images that
 * were on screen count as right. Recall's interval joins the bounds of its three parts, so it errs on the wide side.
 */
export function auditLabels(labels: LabelCount[], unsorted: number, answers: Answer[]): LabelAudit[] {
  const allUnseen = sum(labels, ({ unseen }) => unseen);
  const sorted = answers.filter(({ given }) => given);
  const pooledPrecision = wilson(sorted.filter(({ given, truth }) => given === truth).length, sorted.length).value;
  return labels.map((count) => {
    const { label, seen, unseen } = count;
    /** How many images of a population are truly of this label. */
    function among(population: number, includes: (given?: string) => boolean) {
      const sample = answers.filter(({ given }) => includes(given));
      const hits = sample.filter(({ truth }) => truth === label).length;
      const { value, low, high } = wilson(hits, sample.length, population);
      return { checked: sample.length, value: value * population, low: low * population, high: high * population };
    }
    const own = among(unseen, (given) => given === label);
    // With none of its own checked, the best guess is how the other labels fared.
    if (own.checked === 0) own.value = unseen * pooledPrecision;
    const missed = [
      among(allUnseen - unseen, (given) => !!given && given !== label),
      among(unsorted, (given) => !given),
    ];

    const precision = (bound: keyof Estimate) => (seen + own[bound]) / (seen + unseen);
    function recall(bound: keyof Estimate, opposite: keyof Estimate) {
      const found = seen + own[bound];
      return found > 0 ? found / (found + sum(missed, (part) => part[opposite])) : 0;
    }
    return {
      ...count,
      checked: own.checked,
      precision: { value: precision('value'), low: precision('low'), high: precision('high') },
      recall: { value: recall('value', 'value'), low: recall('low', 'high'), high: recall('high', 'low') },
    };
  });
}
