/** Decay rates of the moving averages of the gradient and of its square. */
const BETA1 = 0.9;
const BETA2 = 0.999;
/** Added under the square root, so that a zero gradient does not divide by zero. */
const EPSILON = 1e-18;

/**
 * Adam with decoupled weight decay (Loshchilov and Hutter 2019). Returns a function that makes one step in place,
 * from gradients with the same shapes as the parameters.
 */
export function adam(
  parameters: Float32Array[],
  weightDecay = 0.05,
): (gradients: Float32Array[], learningRate: number) => void {
  const firstMoments = parameters.map(({ length }) => new Float32Array(length));
  const secondMoments = parameters.map(({ length }) => new Float32Array(length));
  let steps = 0;
  return (gradients, learningRate) => {
    steps++;
    // Both moments start at zero, so the step size corrects for their bias.
    const stepSize = (learningRate * Math.sqrt(1 - BETA2 ** steps)) / (1 - BETA1 ** steps);
    const decay = 1 - learningRate * weightDecay;
    parameters.forEach((values, part) => {
      const gradient = gradients[part];
      const firstMoment = firstMoments[part];
      const secondMoment = secondMoments[part];
      for (let at = 0; at < values.length; at++) {
        const g = gradient[at];
        const m = BETA1 * firstMoment[at] + (1 - BETA1) * g;
        const v = BETA2 * secondMoment[at] + (1 - BETA2) * g * g;
        firstMoment[at] = m;
        secondMoment[at] = v;
        values[at] = decay * values[at] - (stepSize * m) / Math.sqrt(v + EPSILON);
      }
    });
  };
}
