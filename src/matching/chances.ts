/** Before any verdict: even odds at about a third as many pairs as there are crops, falling steeply after. */
const PRIOR = { level: -3, slope: -3, precision: 0.3 };
const NEWTON_STEPS = 25;

/**
 * The chance that the pair at a rank, from 0, is one animal: logistic regression on the person's verdicts, against the
 * logarithm of the rank. Ranks, unlike scores, mean the same for every method.
 */
export function fitChances(judged: { rank: number; same: boolean }[], crops: number): (rank: number) => number {
  const place = (rank: number) => Math.log((rank + 1) / crops);
  let { level, slope } = PRIOR;
  const chanceAt = (x: number) => 1 / (1 + Math.exp(-level - slope * x));
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [g0, g1] = [PRIOR.precision * (PRIOR.level - level), PRIOR.precision * (PRIOR.slope - slope)];
    let [h00, h01, h11] = [PRIOR.precision, 0, PRIOR.precision];
    for (const { rank, same } of judged) {
      const x = place(rank);
      const chance = chanceAt(x);
      const weight = chance * (1 - chance);
      [g0, g1] = [g0 + +same - chance, g1 + x * (+same - chance)];
      [h00, h01, h11] = [h00 + weight, h01 + weight * x, h11 + weight * x * x];
    }
    const determinant = h00 * h11 - h01 * h01;
    const [up, steeper] = [(h11 * g0 - h01 * g1) / determinant, (h00 * g1 - h01 * g0) / determinant];
    // Far from the answer, a full step overshoots.
    const damping = Math.max(1, Math.hypot(up, steeper));
    [level, slope] = [level + up / damping, slope + steeper / damping];
  }
  return (rank) => chanceAt(place(rank));
}
