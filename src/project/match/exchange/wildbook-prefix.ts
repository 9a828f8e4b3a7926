import { foldedId } from '../../../matching/record/ids.ts';
import type { Individual } from '../../../matching/record/individual.ts';
import type { MatchSettings } from '../../../storage/schema.ts';

const LETTERS = 6;

/** What goes before the ids that Baleen gave: the one last exported with, or else one that no other project has. */
export function prefixIn({ wildbookPrefix, device }: MatchSettings): string {
  const letters = device.replace(/[^a-z0-9]/gi, '').slice(0, LETTERS);
  return wildbookPrefix ?? `B${letters.toUpperCase()}-`;
}

/**
 * Wildbook looks an id up across its whole server, where a bare number of Baleen's may be another whale's. So it gets a
 * prefix, unless it has the project's own. Whichever way an id first goes out, it keeps going out that way.
 */
export class OutsideIds {
  private readonly isPrefixed: Map<string, boolean>;
  private readonly ownPrefix?: string;

  constructor(
    { wildbookPrefix, wildbookIds, idPrefix }: MatchSettings,
    private readonly prefix: string,
  ) {
    this.isPrefixed = new Map(wildbookIds);
    // Earlier versions prefixed every id of Baleen's, and kept no list of them.
    const isUnlisted = wildbookPrefix !== undefined && !wildbookIds;
    this.ownPrefix = isUnlisted ? undefined : idPrefix;
  }

  of({ id, aliases, known }: Individual): { individual: string; aliases: string[] } {
    const [individual, ...others] = [id, ...aliases].map((own) => {
      const folded = foldedId(own);
      const hasOwnPrefix = !!this.ownPrefix && folded.startsWith(foldedId(this.ownPrefix));
      if (!this.isPrefixed.has(folded) && !known.includes(own)) this.isPrefixed.set(folded, !hasOwnPrefix);
      return this.isPrefixed.get(folded) ? this.prefix + own : own;
    });
    return { individual, aliases: others };
  }

  sent(): [id: string, isPrefixed: boolean][] {
    return [...this.isPrefixed];
  }
}
