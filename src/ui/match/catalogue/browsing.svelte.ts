import type { Filter } from './filters.ts';

/** How the person is looking at the catalogue. It outlasts a visit to an individual's page. */
export class Browsing {
  showing = $state('individuals');
  search = $state('');
  filter = $state.raw<Filter>({});
  order = $state('By id');
  /** The place of the first individual in view. */
  first = $state(0);
  /** The keys of those that are shown, for stepping from one page to the next. */
  keys: string[] = [];
  private choice = '';

  /** Another choice of individuals starts at its top, and the same one where it was left. */
  follow(choice: string): void {
    if (choice !== this.choice) this.first = 0;
    this.choice = choice;
  }
}

const bySession = new WeakMap<object, Browsing>();

export function browsingIn(session: object): Browsing {
  if (!bySession.has(session)) bySession.set(session, new Browsing());
  return bySession.get(session)!;
}
