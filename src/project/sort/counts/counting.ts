import { sum } from 'd3-array';
import { writeCsv, type Cell } from '../../../formats/csv.ts';
import { sixDigits } from '../../../formats/numbers.ts';
import { countingInterval } from '../../../sorting/counts/intervals.ts';
import { orNone, regrouped, type Quantity, type Stratum } from '../../../sorting/counts/tallies.ts';
import { predictionReader } from '../../../sorting/record/standing.ts';
import { knownColumns, labelColumns } from '../exchange/known-columns.ts';
import type { Sort } from '../parts.ts';
import { notesOnPredictions } from './count-notes.ts';
import { correctedByAudit, tallyKinds, type Kind } from './kinds.ts';
import { takeCensus, type Weighing } from './weighing.ts';

const SHOWN_ROWS = 200;
/** Beyond this the file is gigabytes, nearly all of it zeros. */
const MOST_ROWS = 5_000_000;

export const QUANTITY_HEADINGS: Record<Quantity, string> = {
  count: 'count',
  concentration: 'concentration_per_m3',
  biovolume: 'biovolume_mm3_per_m3',
};

/** Every label in every stratum, zeros included. */
async function countTable(parts: Weighing) {
  const census = await takeCensus(parts);
  const { state } = parts.journal;
  const kinds = tallyKinds(state, census);
  const withStatus = (...statuses: Kind['status'][]) =>
    regrouped(kinds, ({ title, status }) => (statuses.includes(status) ? title : undefined));
  const all = regrouped(kinds, ({ title }) => title);
  const unseen = withStatus('unseen', 'predicted');
  const predicted = withStatus('predicted');
  const corrected = correctedByAudit(state, kinds);
  const labels = [...new Set([...all, ...(corrected ?? [])].flatMap((own) => [...own.keys()]))].sort();

  const rowsAt = (place: number) =>
    labels.map((label) => {
      const stratum = census.strata[place];
      const { count, concentration, squares, biovolume } = orNone(stratum, all[place].get(label));
      const [low, high] = countingInterval(concentration, squares, stratum.heaviest);
      return {
        sample: stratum.sample,
        stratum,
        label,
        count,
        concentration,
        low,
        high,
        biovolume,
        unseen: unseen[place].get(label)?.count ?? 0,
        predicted: predicted[place].get(label)?.count ?? 0,
        corrected: corrected && orNone(stratum, corrected[place].get(label)),
      };
    });
  const has = (quantity: Quantity) =>
    census.strata.some(({ lacking, isSized }) => !lacking && (quantity !== 'biovolume' || isSized));
  const predictions = sum(predicted, (own) => sum(own.values(), ({ count }) => count));
  return { census, labels, rowsAt, has, predictions, isCorrected: !!corrected };
}

export async function previewCounts(parts: Weighing) {
  const { census, labels, rowsAt, predictions } = await countTable(parts);
  const { strata, examples } = census;
  const places = [...strata.keys()].slice(0, Math.ceil(SHOWN_ROWS / labels.length));
  return {
    rows: places.flatMap(rowsAt).slice(0, SHOWN_ROWS),
    total: strata.length * labels.length,
    notes: [...notesOnPredictions(predictions), ...census.notes],
    examples,
    hasBins: strata.some(({ isBin }) => isBin),
  };
}

/** Their cells go by a stratum's place. With no volume anywhere, nobody is waiting to hear why there is no concentration. */
function stratumColumns(strata: Stratum[]) {
  const byPlace = new Map(strata.map((stratum, place) => [place, stratum]));
  const hasVolumes = strata.some(({ volume, lacking }) => volume || !lacking);
  return {
    where: knownColumns(byPlace, {
      group: ({ group }) => group,
      date: ({ date }) => date,
      latitude: ({ latitude }) => latitude,
      longitude: ({ longitude }) => longitude,
      depth_min_m: ({ minDepth }) => minDepth,
      depth_max_m: ({ maxDepth }) => maxDepth,
    }),
    why: knownColumns(byPlace, { why_no_concentration: ({ lacking }) => (hasVolumes ? lacking : undefined) }),
    volume: knownColumns(byPlace, { volume_m3: ({ volume }) => volume && sixDigits(volume) }),
  };
}

/** By stratum and title, the sum of the classifier's scores. */
async function scoreSums(parts: Weighing): Promise<Map<string, number>> {
  const { images, places } = await takeCensus(parts);
  const { state } = parts.journal;
  const predictionOf = predictionReader(state);
  const sums = new Map<string, number>();
  images.forEach((image, object) => {
    const prediction = predictionOf(image);
    if (!prediction?.isFamiliar) return;
    const key = `${places[object]} ${state.titleOf(prediction.bearer)}`;
    sums.set(key, (sums.get(key) ?? 0) + prediction.score);
  });
  return sums;
}

/** What no row has gets no column. */
export async function exportCounts(parts: Weighing & Sort<'taxonomy'>): Promise<Blob> {
  const { census, labels, rowsAt, has, predictions, isCorrected } = await countTable(parts);
  if (census.strata.length * labels.length > MOST_ROWS)
    throw new Error('That would be over 5 million rows. Choose broader depth bins, or download the wide form.');
  const amounts = (['concentration', 'biovolume'] as const).filter(has);
  const corrections = isCorrected ? (['count', ...amounts] as const) : [];
  const { where, why, volume } = stratumColumns(census.strata);
  const ofLabel = labelColumns(parts);
  const scores = predictions > 0 ? await scoreSums(parts) : undefined;
  const hasIntervals = amounts.length > 0;
  const header = [
    ...['sample', 'label', 'count', 'share_unseen'],
    ...amounts.map((quantity) => QUANTITY_HEADINGS[quantity]),
    ...where.header,
    ...ofLabel.header,
    ...why.header,
    ...(scores ? ['count_predicted', 'mean_score'] : []),
    ...(hasIntervals ? ['concentration_low', 'concentration_high'] : []),
    ...volume.header,
    ...corrections.map((quantity) => `corrected_${QUANTITY_HEADINGS[quantity]}`),
  ];
  function* batches(): Generator<Cell[][]> {
    for (const place of census.strata.keys()) {
      yield rowsAt(place).map((row) => [
        ...[row.sample, row.label, row.count, sixDigits(row.unseen / row.count)],
        ...amounts.map((quantity) => sixDigits(row[quantity])),
        ...where.cellsOf(place),
        ...ofLabel.cellsOf(row.label),
        ...why.cellsOf(place),
        ...(scores ? [row.predicted, sixDigits(scores.get(`${place} ${row.label}`)! / row.predicted)] : []),
        ...(hasIntervals ? [sixDigits(row.low), sixDigits(row.high)] : []),
        ...volume.cellsOf(place),
        ...corrections.map((quantity) => sixDigits(row.corrected![quantity])),
      ]);
    }
  }
  return writeCsv(header, batches(), 'spreadsheet');
}

/** A row for each sample or depth bin, and a column for each label. */
export async function exportWideCounts(parts: Weighing, quantity: Quantity): Promise<Blob> {
  const { census, labels, rowsAt } = await countTable(parts);
  const { where, why, volume } = stratumColumns(census.strata);
  const own = ['sample', ...where.header, ...volume.header, ...why.header];
  function* batches(): Generator<Cell[][]> {
    for (const [place, { sample }] of census.strata.entries()) {
      const amounts = rowsAt(place).map((row) => (quantity === 'count' ? row.count : sixDigits(row[quantity])));
      yield [[sample, ...where.cellsOf(place), ...volume.cellsOf(place), ...why.cellsOf(place), ...amounts]];
    }
  }
  const headings = labels.map((label) => (own.includes(label) ? `${label} (label)` : label));
  return writeCsv([...own, ...headings], batches(), 'spreadsheet');
}
