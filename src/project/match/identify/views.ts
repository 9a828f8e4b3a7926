import type { Match } from '../parts.ts';

/** Whether a crop shows the same part of an animal as the one asked about. A photo from outside has no `asked` crop. */
export function isLikeView(
  { journal, settings }: Match<'journal' | 'settings'>,
  crop: string,
  asked?: string,
): boolean {
  const unset = settings.current.options.preset === 'flukes' ? 'fluke' : undefined;
  const [first, second] = [crop, asked].map((id) => journal.state.grades.get(id ?? '')?.view ?? unset);
  return !first || !second || first === second;
}
