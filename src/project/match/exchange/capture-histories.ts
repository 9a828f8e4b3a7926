import { rollup } from 'd3-array';
import { writeInp, writeRmark, type History } from '../../../formats/mark.ts';
import { checkOccasions, historyOf, occasionOf, type Occasion } from '../../../matching/capture-histories.ts';
import { animalsOf, type CardParts, type CropCard } from '../catalogue/cards.ts';

export interface HistoryOptions {
  occasions: Occasion[];
  /** The least quality that counts; 0 takes ungraded photos too. */
  quality: number;
  /** Whether a searched photo with no match is an animal that was seen once. */
  singles: boolean;
}

async function historiesOf(parts: CardParts, options: HistoryOptions) {
  const occasions = checkOccasions(options.occasions);
  function reasonToExclude({ status, date, quality = 0 }: CropCard): string | undefined {
    if (status === 'too poor' || status === 'not searched') return status;
    if (status === 'no match yet' && !options.singles) return 'not confirmed as new';
    if (quality < options.quality) return quality ? 'under the quality threshold' : 'not graded';
    if (!date) return 'no date';
    return occasionOf(date, occasions) < 0 ? 'outside the occasions' : undefined;
  }
  const animals = await animalsOf(parts);
  const histories = animals.flatMap(({ individual, crops, sex }): History[] => {
    const dates = crops.filter((crop) => !reasonToExclude(crop)).map(({ date }) => date!);
    return dates.length > 0 ? [{ id: individual?.id ?? crops[0].path, history: historyOf(dates, occasions), sex }] : [];
  });
  const reasons = animals.flatMap(({ crops }) => crops.flatMap((crop) => reasonToExclude(crop) ?? []));
  const leftOut = rollup(
    reasons,
    ({ length }) => length,
    (reason) => reason,
  );
  return { occasions, histories, leftOut: [...leftOut] };
}

/** An occasion for each year that has a photo. */
export async function usualOccasions(parts: CardParts): Promise<Occasion[]> {
  const years = (await animalsOf(parts)).flatMap(({ crops }) => crops.flatMap(({ date }) => date?.slice(0, 4) ?? []));
  return [...new Set(years)].sort().map((year) => ({ from: `${year}-01-01`, to: `${year}-12-31` }));
}

export async function previewHistories(parts: CardParts, options: HistoryOptions) {
  const { histories, leftOut } = await historiesOf(parts, options);
  return {
    animals: histories.length,
    recaptured: histories.filter(({ history }) => /1.*1/.test(history)).length,
    leftOut,
  };
}

export async function exportHistories(
  parts: CardParts,
  options: HistoryOptions,
  format: 'mark' | 'rmark',
): Promise<Blob> {
  const { histories, occasions } = await historiesOf(parts, options);
  if (histories.length === 0) throw new Error('No photo counts on any of these occasions.');
  return format === 'mark' ? writeInp(histories, occasions) : writeRmark(histories);
}
