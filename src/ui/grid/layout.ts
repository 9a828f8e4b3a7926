export const GAP = 6;
const SMALLEST_TILE = 56;
const USUAL_TILE = 116;
const LARGEST_TILE = 260;
/** The height of each line of text under a tile. */
export const CAPTION_LINE = 15;

export interface Layout {
  columns: number;
  tile: number;
  /** From the top of one row to the top of the next. */
  pitch: number;
}

/**
 * The largest tiles that show every image at once; if those would be too small, a usual size that scrolls.
 * A `chosen` side overrides both. `lines` of text go under each tile.
 */
export function fitTiles(images: number, width: number, height: number, { chosen = 0, lines = 0 } = {}): Layout {
  const below = lines * CAPTION_LINE + GAP;
  const across = (tile: number) => Math.max(1, Math.floor((width + GAP) / (tile + GAP)));
  const laidOut = (columns: number, tile: number) => ({ columns, tile, pitch: tile + below });
  // A row that is taller than the grid would never count as shown, and its page could not be decided.
  const tallest = Math.max(SMALLEST_TILE, height - below);
  if (chosen > 0) {
    const tile = Math.max(1, Math.min(chosen, width, tallest));
    return laidOut(Math.min(across(tile), images) || 1, tile);
  }
  for (let tile = LARGEST_TILE; tile >= SMALLEST_TILE; tile--) {
    const rows = Math.ceil(images / across(tile));
    if (tile <= width && rows * (tile + below) <= height) return laidOut(Math.ceil(images / rows) || 1, tile);
  }
  // On a phone, the usual tiles would come only a handful at a time.
  const isCramped = width < 4 * USUAL_TILE || height < 2.5 * USUAL_TILE;
  const columns = isCramped ? across(SMALLEST_TILE + GAP) : across(USUAL_TILE) + 1;
  return laidOut(columns, Math.max(1, Math.min(tallest, Math.floor((width + GAP) / columns) - GAP)));
}

/** A row counts as shown once this much of it is in view. */
const ENOUGH_OF_A_ROW = 0.9;

/** The positions, from `start` up to `end`, of the tiles that are in view at that scroll offset. */
export function inView({ columns, pitch }: Layout, offset: number, height: number): { start: number; end: number } {
  const slack = 1 - ENOUGH_OF_A_ROW;
  return {
    start: columns * Math.max(0, Math.ceil(offset / pitch - slack)),
    end: columns * Math.floor((offset + height) / pitch + slack),
  };
}
