import { max, min, sort } from 'd3-array';

/** The values that become black and white in a deep image. An image's own range of values has the same shape. */
export interface Stretch {
  low: number;
  high: number;
  /** The type of samples that it is for. Without one, it is for any. */
  depth?: string;
}

/** An image this many times dimmer than a stretch is on another scale. 12 and 16 bits are 16 times apart. */
const DIMMEST = 6;
/** No image may widen a stretch to more than this many times the scale of its typical image. */
const BRIGHTEST = 3;
/** The share of a stretch that an image may reach beyond either end. */
const CLIPPING = 0.05;

/** How far the values reach, counting from zero. */
const scaleOf = ({ low, high }: Stretch) => Math.max(0, high) - Math.min(0, low);

function union(ranges: Stretch[]): Stretch {
  return { depth: ranges[0].depth, low: min(ranges, ({ low }) => low)!, high: max(ranges, ({ high }) => high)! };
}

/** Whether an image with that range would be neither clipped nor flattened. */
function suits(stretch: Stretch, range: Stretch): boolean {
  const span = stretch.high - stretch.low;
  return (
    (stretch.depth === undefined || stretch.depth === range.depth) &&
    range.low >= stretch.low - CLIPPING * span &&
    range.high <= stretch.high + CLIPPING * span &&
    DIMMEST * scaleOf(range) >= span
  );
}

export const hasStretch = (range: Stretch, stretches: Stretch[]): boolean =>
  stretches.some((stretch) => suits(stretch, range));

/** The first that suits, so that adding stretches never changes how an image is shown. */
export function stretchFor(range: Stretch, stretches: Stretch[]): Stretch {
  const { low, high } = stretches.find((stretch) => suits(stretch, range)) ?? range;
  // An image of one value has no range to spread out.
  return low < high ? { low, high } : { low: Math.min(0, low), high: Math.max(0, high) };
}

/**
 * The stretches to add so that every range has one, whatever their order. Each grows around the median of the images
 * that have none yet, so images of one camera share a stretch, and an odd one gets its own.
 */
export function newStretches(ranges: Stretch[], known: Stretch[]): Stretch[] {
  const added: Stretch[] = [];
  const lacking = ranges.filter((range) => !hasStretch(range, known));
  let left = sort(
    lacking,
    scaleOf,
    ({ low }) => low,
    ({ depth }) => depth,
  );
  while (left.length > 0) {
    const typical = left[Math.floor(left.length / 2)];
    // Known stretches count too, so that later images of a camera stay close to its earlier ones.
    const alike = [...left, ...known].filter(
      (range) =>
        (range.depth ?? typical.depth) === typical.depth &&
        scaleOf(union([typical, range])) <= BRIGHTEST * scaleOf(typical) &&
        DIMMEST * scaleOf(range) >= scaleOf(typical),
    );
    const stretch = union([typical, ...alike]);
    added.push(stretch);
    left = left.filter((range) => range !== typical && !suits(stretch, range));
  }
  return added;
}
