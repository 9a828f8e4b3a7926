export const GAP = 6;
const SMALLEST_TILE = 76;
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
  const columns = across(USUAL_TILE) + 1;
  return { columns, tile: Math.max(1, Math.floor((width + GAP) / columns) - GAP) };
}
