/** A step's id, its name, and how much is waiting there, unless that is still being worked out. */
export type Step = [id: string, name: string, waiting?: number | 'unknown'];

/** Steps that share one tab. They are listed while the person is in one of them. */
export interface Place {
  name: string;
  steps: Step[];
}

/** A screen that is seldom needed, and so is in the project's menu. */
export interface MenuEntry {
  /** A step's id, and perhaps an item after a slash. */
  path: string;
  name: string;
  about: string;
}

/** A place's tab. It leads to the suggested step if that is there, and counts all that is waiting in the place. */
export function tabOf({ name, steps }: Place, next: string): Step {
  const [id] = steps.find(([id]) => id === next) ?? steps[0];
  let total = 0;
  for (const [, , waiting = 0] of steps) {
    if (waiting === 'unknown') return [id, name, waiting];
    total += waiting;
  }
  return [id, name, total];
}
