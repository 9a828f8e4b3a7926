/**
 * Every number that decides what is grown, and how. Each says where it came from: the MorphoCluster paper, a limit on
 * time or memory, what a person can work with, or tuning. Tuning used the simulated user on NDSB, and
 * docs/performance.md says what leaving some of them out costs.
 */
export const POLICY = {
  /** Paper. Growing by distance repeats from the new centroid at most this often. */
  mostPasses: 5,

  /** Limit. A ranking is stored, and nobody pages further than this. */
  longestRanking: 100_000,
  /** Limit. Only this many leading candidates are reordered, since that compares each with many images. */
  reorderedCandidates: 300,
  /** Limit. They are compared with this many members, and as many of the latest rejected images. */
  comparedImages: 200,
  /** Limit. The classifier trains again after at most this many clicks, so that it never lags far behind. */
  mostClicksBetweenTrainings: 40,
  /** Limit. Until then it waits for this share of all clicks so far, since early clicks teach the most. */
  retrainingShare: 1 / 15,
  /** Limit. It also trains again once the embedded images have grown by this factor. */
  retrainingGrowth: 1.25,

  /** Person. A shorter page is judged no faster than single images are. */
  shortestPage: 10,
  /** Person. After this many refused pages in a row, a label is not proposed again in that round. */
  mostRefusals: 2,
  /** Person. The classifier only memorises a label with fewer members, so such a label grows by distance. */
  fewestMembers: 4,
  /** Person. A name is suggested for a new cluster if its images have that label with this mean probability. */
  leastProbabilityToSuggest: 0.4,

  /** Tuned. A page that is expected to be less pure than this will probably be refused, so it is not proposed. */
  leastPurity: 0.45,
  /** Tuned. A pass leaps over images only while each is at least this probable. */
  leapProbability: 0.95,
  /** Tuned. What a candidate loses, in log odds, for lying the mean distance from the likeliest one. */
  distancePenalty: 4.5,
  /** Tuned. This many of the latest verdicts predict whether the next candidate will be approved. */
  recentVerdicts: 20,
  /** Tuned. A round of clustering yields this share of what the round before did. */
  roundDecay: 0.6,

  /** Tuned. Calibration scales the classifier's logits by this, since it is too confident at both ends. */
  logitScale: 0.6,
  /** Tuned. It adds this at first, since unsorted images count as negatives and so lower every probability. */
  initialOffset: 1.5,
  /** Tuned. How far the error in a page's expected purity moves the offset that all labels share. */
  sharedOffsetRate: 0.1,
  /** Tuned. How far it moves that label's own offset. */
  labelOffsetRate: 2,
  /** Tuned. The share of a label's offset that is left after a training, which has learned from the same pages. */
  labelOffsetDecay: 0.5,
  /** Tuned. Until one of its pages is judged, a label's leading candidates get at least this probability. */
  leastInitialProbability: 0.85,
  /** Tuned. The rank of the candidate that stands for the leading ones. */
  leadingRank: 5,
  /** Tuned. A judged page counts as no less pure than the first, and no purer than the second. */
  observedPurityRange: [0.1, 0.95],
} as const;
