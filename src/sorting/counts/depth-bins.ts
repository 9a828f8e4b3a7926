import { bisectRight, min, pairs, range, rollups, sort, sum } from 'd3-array';
import type { DepthBin } from '../record/samples.ts';

/** As a table of samples has them, EcoPart's broad ones, or one for the whole cast. */
export type Binning = 'table' | 'broad' | 'whole';

/** In metres. */
const BROAD_EDGES = [
  ...range(0, 150, 25),
  ...range(150, 500, 50),
  ...range(500, 1000, 100),
  ...range(1000, 11_001, 250),
];

/** Takes and gives bins from the top down. A bin is never cut, so it goes where its middle is. */
export function rebinned(bins: DepthBin[], binning: Binning): { bins: DepthBin[]; places: number[] } {
  function keyOf({ minDepth, maxDepth }: DepthBin): number {
    if (binning === 'table') return minDepth;
    return binning === 'broad' ? bisectRight(BROAD_EDGES, (minDepth + maxDepth) / 2) : 0;
  }
  const join = (own: DepthBin[]): DepthBin => ({
    minDepth: own[0].minDepth,
    maxDepth: own.at(-1).maxDepth,
    volume: sum(own, ({ volume }) => volume),
  });
  const joined = rollups(bins, join, keyOf);
  const places = new Map(joined.map(([key], place) => [key, place]));
  return { bins: joined.map(([, bin]) => bin), places: bins.map((bin) => places.get(keyOf(bin))!) };
}

/** Gives the place of the bin that holds a depth, or -1. A depth on the edge between two belongs to the deeper. */
export function binFinder(bins: DepthBin[]): (depth: number) => number {
  const tops = bins.map(({ minDepth }) => minDepth);
  return (depth) => {
    const place = bisectRight(tops, depth) - 1;
    return place >= 0 && depth <= bins[place].maxDepth ? place : -1;
  };
}

const isWhole = (value: number) => Math.abs(value - Math.round(value)) < 1e-6;

/**
 * From all the single depths of a table, a function that gives each one's bin. EcoPart gives a bin's middle. Depths
 * such as 0, 5, 10 can only be tops, but 5, 10, 15 could be anything, and give nothing.
 */
export function binsAround(depths: number[]): ((depth: number) => [top: number, bottom: number]) | undefined {
  const broad = new Map(pairs(BROAD_EDGES).map((edges) => [(edges[0] + edges[1]) / 2, edges]));
  const distinct = sort(new Set(depths));
  if (distinct.length > 1 && distinct.every((depth) => broad.has(depth))) return (depth) => broad.get(depth)!;
  const step = min(pairs(distinct, (upper, lower) => lower - upper)) ?? 2 * distinct[0];
  if (!(step > 0)) return;
  const tidy = (depth: number) => Number(depth.toFixed(6));
  if (distinct.every((depth) => isWhole(depth / step - 0.5)))
    return (depth) => [tidy(depth - step / 2), tidy(depth + step / 2)];
  if (distinct[0] === 0 && distinct.every((depth) => isWhole(depth / step)))
    return (depth) => [depth, tidy(depth + step)];
}
