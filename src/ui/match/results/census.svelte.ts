import type { Census } from '../../../matching/capture-histories.ts';
import { messages } from '../../core/messages.svelte.ts';
import type { Session } from '../../core/session.svelte.ts';
import { number } from '../../core/wording.ts';

/** The person's choice of what counts. It shows at once, and is stored with the project meanwhile. */
export class CensusChoice {
  current: Census;

  constructor(private readonly session: Session<'match'>) {
    this.current = $state.raw($state.snapshot(session.overview.settings.census) ?? {});
  }

  change(part: Census): void {
    this.current = { ...this.current, ...part };
    this.session.commands.setCensus(this.current).catch(messages.problem);
  }
}

export function leftOutNote(leftOut: [reason: string, photos: number][]): string {
  const reasons = leftOut.map(([reason, photos]) => `${number(photos)} ${reason}`);
  return reasons.length > 0 ? `Photos left out: ${reasons.join(', ')}.` : 'Every photo counts.';
}
