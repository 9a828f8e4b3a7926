/** How many animals were seen on the first occasion, on the second, and on both. */
export interface TwoOccasions {
  first: number;
  second: number;
  both: number;
}

export interface Abundance {
  estimate: number;
  standardError: number;
  /** The 95% interval. */
  low: number;
  high: number;
}

const Z_95 = 1.959964;

/**
 * Chapman's (1951) estimate of a closed population, with Seber's variance. The interval is log-normal in the
 * animals that were never seen, so it cannot fall below those that were. With no recapture there is none.
 */
export function chapman({ first, second, both }: TwoOccasions): Abundance | undefined {
  if (both === 0) return;
  const estimate = ((first + 1) * (second + 1)) / (both + 1) - 1;
  const variance = ((first + 1) * (second + 1) * (first - both) * (second - both)) / ((both + 1) ** 2 * (both + 2));
  const seen = first + second - both;
  const unseen = estimate - seen;
  const spread = variance > 0 ? Math.exp(Z_95 * Math.sqrt(Math.log(1 + variance / unseen ** 2))) : 1;
  return { estimate, standardError: Math.sqrt(variance), low: seen + unseen / spread, high: seen + unseen * spread };
}
