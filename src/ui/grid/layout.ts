export const GAP = 6;
const SMALLEST_TILE = 56;
const USUAL_TILE = 116;
const LARGEST_TILE = 260;

export interface Layout {
  columns: number;
  tile: number;
}

/** The largest tiles that show every image at once; if those would be too small, a usual size that scrolls. */
export function fitTiles(images: number, width: number, height: number): Layout {
  const across = (tile: number) => Math.max(1, Math.floor((width + GAP) / (tile + GAP)));
  for (let tile = LARGEST_TILE; tile >= SMALLEST_TILE; tile--) {
    const rows = Math.ceil(images / across(tile));
    if (tile <= width && rows * (tile + GAP) <= height) return { columns: Math.ceil(images / rows) || 1, tile };
  }
  // On a phone, the usual tiles would come only a handful at a time.
  const isCramped = width < 4 * USUAL_TILE || height < 2.5 * USUAL_TILE;
  const columns = isCramped ? across(SMALLEST_TILE + GAP) : across(USUAL_TILE) + 1;
  return { columns, tile: Math.max(1, Math.floor((width + GAP) / columns) - GAP) };
}

/** A row counts as shown once this much of it is in view. */
const ENOUGH_OF_A_ROW = 0.9;

/** The positions, from `start` up to `end`, of the tiles that are in view at that scroll offset. */
export function inView({ columns, tile }: Layout, offset: number, height: number): { start: number; end: number } {
  const pitch = tile + GAP;
  const slack = 1 - ENOUGH_OF_A_ROW;
  return {
    start: columns * Math.max(0, Math.ceil(offset / pitch - slack)),
    end: columns * Math.floor((offset + height) / pitch + slack),
  };
}
