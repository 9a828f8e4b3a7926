import { flatRollup, group, sum } from 'd3-array';

/** A share, and its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const Z = 1.959964;
/** Labels with fewer answers than this share one stratum, since a weight that rests on so few is too noisy. */
const FEWEST_IN_STRATUM = 10;

/** Wilson's score interval. With no sample anything is possible, and with the whole population nothing is in doubt. */
export function wilson(hits: number, sample: number, population = Infinity): Estimate {
  const value = hits / sample || 0;
  if (sample >= population) return { value, low: value, high: value };
  const middle = (hits + Z ** 2 / 2) / (sample + Z ** 2);
  const halfWidth = (Z * Math.sqrt(hits * (1 - value) + Z ** 2 / 4)) / (sample + Z ** 2);
  return { value, low: Math.max(0, middle - halfWidth), high: Math.min(1, middle + halfWidth) };
}

/** A sampled image: the label that it had, if it was sorted, and the one that the person gave it, if any fits. */
export interface Answer {
  given?: string;
  truth?: string;
}

/** How many images the sample was drawn from, by the label that they had. The unsorted are under `undefined`. */
export type Populations = Map<string | undefined, number>;

/** Some images, and the answers about a simple random sample of them. */
interface Stratum {
  size: number;
  answers: Answer[];
}

export interface LabelAudit {
  label: string;
  /** How many of its images were in the sample. With none, there are no estimates. */
  checked: number;
  precision?: Estimate;
  recall?: Estimate;
}

/** One cell of the confusion matrix. */
export interface Confusion extends Answer {
  answers: number;
  /** How many of the images with the given label those answers stand for. */
  images: number;
}

function strataOf(populations: Populations, answers: Answer[]): Map<string | undefined, Stratum> {
  const byGiven = group(answers, ({ given }) => given);
  return new Map(Array.from(populations, ([given, size]) => [given, { size, answers: byGiven.get(given) ?? [] }]));
}

function collapsed(strata: Stratum[]): Stratum[] {
  const standsAlone = ({ size, answers }: Stratum) => answers.length >= Math.min(size, FEWEST_IN_STRATUM);
  const rest = strata.filter((stratum) => !standsAlone(stratum));
  const joined = { size: sum(rest, ({ size }) => size), answers: rest.flatMap(({ answers }) => answers) };
  return [...strata.filter(standsAlone), joined];
}

/**
 * How many images of these strata are hits. Each answer is weighted by the images that it stands for, and the interval
 * is Wilson's at Kish's effective sample size. Any share of a stratum that has no answers may be hits.
 */
function stratifiedTotal(strata: Stratum[], isHit: (answer: Answer) => boolean): Estimate {
  const sizeOf = (some: Stratum[]) => sum(some, ({ size }) => size);
  const hitsIn = (some: Stratum[]) =>
    sum(some, ({ size, answers }) => (size * answers.filter(isHit).length) / answers.length);
  const answered = strata.filter(({ answers }) => answers.length > 0);
  const known = hitsIn(answered.filter(({ size, answers }) => answers.length >= size));
  const sampled = answered.filter(({ size, answers }) => answers.length < size);
  const unknown = sizeOf(strata) - sizeOf(answered);

  const population = sizeOf(sampled);
  const effectiveSize = population ** 2 / sum(sampled, ({ size, answers }) => size ** 2 / answers.length) || 0;
  const { low, high } = wilson((effectiveSize * hitsIn(sampled)) / population || 0, effectiveSize);
  const share = hitsIn(answered) / sizeOf(answered) || 0;
  return { value: share * sizeOf(strata), low: known + low * population, high: known + high * population + unknown };
}

const isRight = ({ given, truth }: Answer) => given === truth;

/** The share of all labelled images whose label is right, once any of them has been checked. */
export function overallPrecision(populations: Populations, answers: Answer[]): Estimate | undefined {
  if (!answers.some(({ given }) => given)) return;
  const strata = strataOf(populations, answers);
  strata.delete(undefined);
  const labelled = sum(strata.values(), ({ size }) => size);
  const { value, low, high } = stratifiedTotal(collapsed([...strata.values()]), isRight);
  return { value: value / labelled, low: low / labelled, high: high / labelled };
}

/**
 * Each label's precision and recall, from random samples of the labelled images and of the unsorted. Recall's interval
 * joins the bounds of its three parts, so it errs on the wide side.
 */
export function auditLabels(populations: Populations, answers: Answer[]): LabelAudit[] {
  const strata = strataOf(populations, answers);
  const unsorted = strata.get(undefined) ?? { size: 0, answers: [] };
  strata.delete(undefined);

  function auditLabel(label: string, own: Stratum): LabelAudit {
    const checked = own.answers.length;
    if (checked === 0) return { label, checked };
    const precision = wilson(own.answers.filter(isRight).length, checked, own.size);
    const others = [...strata.values()].filter((stratum) => stratum !== own);
    const elsewhere = [collapsed(others), [unsorted]];
    // Recall is a guess until every place where images could have been missed has been looked into.
    const isUnchecked = (part: Stratum[]) =>
      part.some(({ size }) => size > 0) && part.every(({ answers }) => answers.length === 0);
    if (elsewhere.some(isUnchecked)) return { label, checked, precision };

    const missed = elsewhere.map((part) => stratifiedTotal(part, ({ truth }) => truth === label));
    function recallAt(bound: keyof Estimate, opposite: keyof Estimate) {
      const found = precision[bound] * own.size;
      return found > 0 ? found / (found + sum(missed, (part) => part[opposite])) : 0;
    }
    const recall = { value: recallAt('value', 'value'), low: recallAt('low', 'high'), high: recallAt('high', 'low') };
    return { label, checked, precision, recall };
  }
  return Array.from(strata, ([label, own]) => auditLabel(label!, own));
}

/** The cells that have answers. */
export function confusionMatrix(populations: Populations, answers: Answer[]): Confusion[] {
  return [...strataOf(populations, answers)].flatMap(([given, stratum]) => {
    const weight = stratum.size / stratum.answers.length;
    const counts = flatRollup(
      stratum.answers,
      ({ length }) => length,
      ({ truth }) => truth,
    );
    return counts.map(([truth, count]) => ({ given, truth, answers: count, images: count * weight }));
  });
}
