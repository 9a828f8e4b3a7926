import { sortBy, uniqBy } from 'es-toolkit';
import type { CropCard, IndividualCard } from '../../../project/match/catalogue/cards.ts';

/** Whether a crop could join an animal with these crops. Two crops of one photo are two animals. */
export function canPartner(asked: CropCard | undefined, crops: CropCard[]): boolean {
  return crops.every(({ image }) => image !== asked?.image);
}

/** An individual's crops, beginning with its best of the view that was asked about. */
export function likeViewFirst(individual: IndividualCard, asked: CropCard | undefined): CropCard[] {
  const crops = uniqBy([...individual.portraits, ...individual.crops], ({ id }) => id);
  const isUnlike = ({ view = 'fluke' }: CropCard) => view !== (asked?.view ?? 'fluke');
  return sortBy(crops, [(crop) => Number(isUnlike(crop))]);
}
