import { areComparable, viewOf } from '../../../matching/views.ts';
import type { Match } from '../parts.ts';

/** Whether a crop shows the same part of an animal as the one asked about. A photo from outside has no `asked` crop. */
export function isLikeView({ crops, settings }: Match<'crops' | 'settings'>, crop: string, asked?: string): boolean {
  const view = asked ? crops.get(asked).view : viewOf(undefined, settings.current.options.preset);
  return areComparable(crops.get(crop).view, view);
}
