import * as v from 'valibot';
import type { Session } from '../core/session.svelte.ts';

export const TILE_SIZES = { Small: 64, Medium: 116, Large: 180, Largest: 280 };
export const MOST_CONTRAST = 4;
export const MOST_CAPTIONS = 3;

/** Whatever is missing or damaged falls back to its default. */
const Choices = v.object({
  /** The side in pixels. With 0, the tiles are as large as lets the page fit. */
  tile: v.fallback(v.picklist([0, ...Object.values(TILE_SIZES)]), 0),
  trueSize: v.fallback(v.boolean(), false),
  enlargesSpecks: v.fallback(v.boolean(), true),
  invert: v.fallback(v.boolean(), false),
  contrast: v.fallback(v.pipe(v.number(), v.minValue(1), v.maxValue(MOST_CONTRAST)), 1),
  /** The imported columns that are written under each tile. */
  columns: v.fallback(v.pipe(v.array(v.string()), v.maxLength(MOST_CAPTIONS)), []),
});
type Choices = v.InferOutput<typeof Choices>;

function stored(key: string): Choices {
  try {
    return v.parse(Choices, JSON.parse(localStorage.getItem(key) ?? '{}'));
  } catch {
    return v.parse(Choices, {});
  }
}

/** How a project's images are drawn. It suits this person's eyes and screen, so it stays in the browser. */
class Appearance {
  choices: Choices;
  /** While the choices are open they cover some tiles, and the layout is only being tried. */
  isAdjusting = $state(false);

  constructor(private readonly key: string) {
    this.choices = $state.raw(stored(key));
  }

  choose(change: Partial<Choices>): void {
    this.choices = { ...this.choices, ...change };
    localStorage.setItem(this.key, JSON.stringify(this.choices));
  }

  reset(): void {
    this.choose(v.parse(Choices, {}));
  }
}

const appearances = new WeakMap<Session, Appearance>();

export function appearanceOf(session: Session): Appearance {
  if (!appearances.has(session)) appearances.set(session, new Appearance(`baleen/appearance/${session.id}`));
  return appearances.get(session)!;
}
