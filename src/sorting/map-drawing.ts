import { byClusterNumber, labelGroups } from './label-groups.ts';
import { UNSORTED, type SortState } from './state.ts';

/** A place on the map is drawn at (x, y) + k times itself, in pixels. */
export interface MapView {
  x: number;
  y: number;
  k: number;
  width: number;
  height: number;
  colourBy: 'label' | 'status';
}

type Legend = [name: string, colour: string][];

interface Colouring {
  legend: Legend;
  /** An image's entry in the legend. */
  entryOf: (image: number) => number;
}

interface Thumbnail {
  image: number;
  x: number;
  y: number;
  colour: string;
  /** How far it lies from the middle of its cell, as a share of the cell's side. */
  offCentre: number;
}

const UNSORTED_COLOUR = '#9aa7ab';
/** Tableau's ten without its grey. The smaller labels share the last. */
const COLOURS = [
  '#4e79a7',
  '#f28e2c',
  '#e15759',
  '#76b7b2',
  '#59a14f',
  '#edc949',
  '#af7aa1',
  '#ff9da7',
  '#9c755f',
  '#3b4a70',
];
/** Thumbnails show once the whole map is this many pixels across. */
const THUMBNAILS_FROM = 1500;
/** The map is cut into square cells of at least this many pixels, with one thumbnail in each. */
const CELL_SIDE = 84;
const LARGEST_DOT = 6;

const legendOf = (names: string[]): Legend => [
  ['Unsorted', UNSORTED_COLOUR],
  ...names.map((name, i): Legend[number] => [name, COLOURS[i]]),
];

function byStatus({ owners, seen }: SortState): Colouring {
  return {
    legend: legendOf(['Sorted, seen', 'Sorted, unseen']),
    entryOf: (image) => (owners[image] === UNSORTED ? 0 : 2 - seen[image]),
  };
}

function byLabel(state: SortState): Colouring {
  const labels = labelGroups(state).map(({ label }) => label);
  const ranks = new Map(labels.map((label, rank) => [label, Math.min(rank + 1, COLOURS.length)]));
  const entries = Uint8Array.from(byClusterNumber(state, (cluster) => ranks.get(state.titleOf(cluster))!));
  const names = labels.length > COLOURS.length ? [...labels.slice(0, COLOURS.length - 1), 'Other labels'] : labels;
  return { legend: legendOf(names), entryOf: (image) => entries[state.owners[image]] ?? 0 };
}

/** Each colour as the four bytes of an opaque pixel. */
function pixelValuesOf(legend: Legend): Uint32Array {
  const channelsOf = (colour: string) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.from(legend.flatMap(([, colour]) => [...channelsOf(colour), 255])).buffer);
}

/** A dot for each image in view, whose two coordinates are in `places`, and the images to show as thumbnails. */
export function rasterise(places: Float32Array, state: SortState, { x, y, k, width, height, colourBy }: MapView) {
  const { legend, entryOf } = colourBy === 'label' ? byLabel(state) : byStatus(state);
  const pixelValues = pixelValuesOf(legend);
  const pixels = new Uint32Array(width * height);
  const dot = Math.max(1, Math.min(LARGEST_DOT, Math.round(k / 1.5 / Math.sqrt(places.length))));
  // The cells are fixed to the map, so that a thumbnail stays while one pans.
  const cells = 2 ** Math.floor(Math.log2(k / CELL_SIDE));
  const thumbnails = new Map<number, Thumbnail>();

  for (let image = 0; image < places.length / 2; image++) {
    const u = places[2 * image];
    const v = places[2 * image + 1];
    const left = x + k * u - dot / 2;
    const top = y + k * v - dot / 2;
    if (!(left >= 0 && top >= 0 && left < width - dot && top < height - dot)) continue;
    const entry = entryOf(image);
    const corner = Math.floor(top) * width + Math.floor(left);
    for (let line = 0; line < dot; line++) {
      for (let column = 0; column < dot; column++) {
        const at = corner + line * width + column;
        // The unsorted are many, and would hide a small label.
        if (entry > 0 || pixels[at] === 0) pixels[at] = pixelValues[entry];
      }
    }
    if (k < THUMBNAILS_FROM) continue;

    const across = Math.floor(u * cells);
    const down = Math.floor(v * cells);
    const cell = down * cells + across;
    const offCentre = Math.max(Math.abs(u * cells - across - 0.5), Math.abs(v * cells - down - 0.5));
    // Near a cell's edge, a thumbnail would cover its neighbour.
    if (offCentre < (thumbnails.get(cell)?.offCentre ?? 0.25))
      thumbnails.set(cell, { image, x: x + k * u, y: y + k * v, colour: legend[entry][1], offCentre });
  }
  return { pixels: new Uint8ClampedArray(pixels.buffer), legend, thumbnails: [...thumbnails.values()] };
}
