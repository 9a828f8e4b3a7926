import type { Size } from '../math/box.ts';

export type Preset = 'flukes' | 'general';

/** How much a crop's width and height between two keypoints count, beside the distance between their descriptors. */
export type PositionWeights = readonly [across: number, down: number];

export const ANYWHERE: PositionWeights = [0, 0];

/** What is assumed about the animal in a crop. */
interface PresetDefinition {
  /** The size at which a crop is examined, which is what gives a tolerance in pixels its meaning. */
  workingSize(box: Size): Size;
  /** Whether the animal is always the same way up. */
  upright: boolean;
  /** For a collection whose animals are all the same way up. */
  positionWeights: PositionWeights;
  isFluke: boolean;
}

export const PRESETS: Record<Preset, PresetDefinition> = {
  flukes: {
    // A fluke is raised the same way up and fills its box, so stretching the box undoes most of an oblique view.
    workingSize: () => ({ width: 768, height: 384 }),
    upright: true,
    positionWeights: [0.15 * 768, 0.15 * 384],
    isFluke: true,
  },
  general: {
    workingSize({ width, height }) {
      const stretch = Math.sqrt(Math.max(1 / 8, Math.min(8, width / height)));
      return { width: Math.round(600 * stretch), height: Math.round(600 / stretch) };
    },
    upright: false,
    positionWeights: [60, 60],
    isFluke: false,
  },
};

/** Where a mark lies in its crop says something only if the animals are the same way up. */
export function positionWeightsOf(preset: Preset, isUpright = PRESETS[preset].upright): PositionWeights {
  return isUpright ? PRESETS[preset].positionWeights : ANYWHERE;
}
