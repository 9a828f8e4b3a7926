import { memoize } from 'es-toolkit';
import jStat from 'jstat';

/** Whole counts come up again and again, and their quantiles are slow to find. */
const LARGEST_REMEMBERED = 10_000;

function gammaQuantile(probability: number): (shape: number) => number {
  const quantile = (shape: number) => jStat.gamma.inv(probability, shape, 1);
  const remembered = memoize(quantile);
  return (shape) => {
    const whole = Math.round(shape);
    return whole <= LARGEST_REMEMBERED && Math.abs(shape - whole) < 1e-6 ? remembered(whole) : quantile(shape);
  };
}

const lowQuantile = gammaQuantile(0.025);
const highQuantile = gammaQuantile(0.975);

/**
 * The 95% interval of a weighted sum of Poisson counts (Fay and Feuer 1997), from the objects' weights, their squares
 * and the largest weight that an object could have had. With equal weights it is Garwood's exact interval.
 */
export function countingInterval(total: number, squares: number, heaviest: number): [low: number, high: number] {
  if (!(total >= 0 && heaviest > 0)) return [NaN, NaN];
  const bound = (quantile: typeof lowQuantile, mean: number, variance: number) =>
    (quantile(mean ** 2 / variance) * variance) / mean;
  return [
    total > 0 ? bound(lowQuantile, total, squares) : 0,
    bound(highQuantile, total + heaviest, squares + heaviest ** 2),
  ];
}
