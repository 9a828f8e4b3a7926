// How Baleen's own tables say that a label is a classifier's.

/** In the labels CSV. */
export const PREDICTION_COLUMNS = ['predicted_label', 'score', 'familiar'];

/** In the record's `given_by`. */
export const CLASSIFIER = 'classifier';

export const roundedScore = (score: number): number => Number(score.toFixed(4));
