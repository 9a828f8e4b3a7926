/** Before any verdict: even odds at about a third as many pairs as there are crops, falling steeply after. */
const PRIOR = { intercept: -3, slope: -3, precision: 0.3 };
const NEWTON_STEPS = 25;

/** An answer for the pair at a rank. It may stand for `count` pairs like it. */
export interface JudgedRank {
  rank: number;
  same: boolean;
  count?: number;
}

/**
 * The probability that the pair at a rank, from 0, is one animal: logistic regression on the person's verdicts, against
 * the logarithm of the rank. Ranks, unlike scores, mean the same for every method.
 */
export function fitCalibration(judged: JudgedRank[], crops: number): (rank: number) => number {
  const logRank = (rank: number) => Math.log((rank + 1) / crops);
  let { intercept, slope } = PRIOR;
  const probabilityAt = (x: number) => 1 / (1 + Math.exp(-intercept - slope * x));
  for (let step = 0; step < NEWTON_STEPS; step++) {
    // The log posterior's gradient g and negated Hessian h, where 0 is the intercept and 1 the slope.
    let g0 = PRIOR.precision * (PRIOR.intercept - intercept);
    let g1 = PRIOR.precision * (PRIOR.slope - slope);
    let h00 = PRIOR.precision;
    let h01 = 0;
    let h11 = PRIOR.precision;
    for (const { rank, same, count = 1 } of judged) {
      const x = logRank(rank);
      const target = same ? 1 : 0;
      const probability = probabilityAt(x);
      const weight = count * probability * (1 - probability);
      g0 += count * (target - probability);
      g1 += count * x * (target - probability);
      h00 += weight;
      h01 += weight * x;
      h11 += weight * x * x;
    }
    const determinant = h00 * h11 - h01 * h01;
    const interceptStep = (h11 * g0 - h01 * g1) / determinant;
    const slopeStep = (h00 * g1 - h01 * g0) / determinant;
    // Far from the answer, a full step overshoots.
    const damping = Math.max(1, Math.hypot(interceptStep, slopeStep));
    intercept += interceptStep / damping;
    slope += slopeStep / damping;
  }
  return (rank) => probabilityAt(logRank(rank));
}
