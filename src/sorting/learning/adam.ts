const [MOMENTUM, SMOOTHING] = [0.9, 0.999];

/** Adam with decoupled weight decay (Loshchilov and Hutter 2019). Each step changes the parameters in place. */
export function adam(
  parameters: Float32Array[],
  weightDecay = 0.05,
): (gradients: Float32Array[], rate: number) => void {
  const [means, squares] = [0, 1].map(() => parameters.map(({ length }) => new Float32Array(length)));
  let steps = 0;
  return (gradients, rate) => {
    steps++;
    const size = (rate * Math.sqrt(1 - SMOOTHING ** steps)) / (1 - MOMENTUM ** steps);
    const kept = 1 - rate * weightDecay;
    parameters.forEach((values, part) => {
      const [gradient, mean, square] = [gradients[part], means[part], squares[part]];
      for (let at = 0; at < values.length; at++) {
        const slope = gradient[at];
        const smoothed = (mean[at] = MOMENTUM * mean[at] + (1 - MOMENTUM) * slope);
        const spread = (square[at] = SMOOTHING * square[at] + (1 - SMOOTHING) * slope * slope);
        values[at] = kept * values[at] - (size * smoothed) / Math.sqrt(spread + 1e-18);
      }
    });
  };
}
