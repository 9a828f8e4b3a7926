import type { MatchSettings } from '../../../storage/schema.ts';

const LETTERS = 6;

/** What goes before the ids that Baleen gave: the one last exported with, or else one that no other project has. */
export function prefixIn({ wildbookPrefix, device }: MatchSettings): string {
  const letters = device.replace(/[^a-z0-9]/gi, '').slice(0, LETTERS);
  return wildbookPrefix ?? `B${letters.toUpperCase()}-`;
}
