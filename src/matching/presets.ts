import type { Size } from '../math/box.ts';

export type Preset = 'flukes' | 'general';

/** What is assumed about the animal in a crop. */
interface PresetDefinition {
  /** The size at which a crop is examined, which is what gives a tolerance in pixels its meaning. */
  workingSize(box: Size): Size;
  /** Whether the animal is always the same way up. */
  upright: boolean;
  /** How much a pixel of distance between two keypoints counts beside the distance between their descriptors. */
  positionWeight: number;
  isFluke: boolean;
}

export const PRESETS: Record<Preset, PresetDefinition> = {
  flukes: {
    // A fluke is raised the same way up and fills its box, so stretching the box undoes most of an oblique view.
    workingSize: () => ({ width: 768, height: 384 }),
    upright: true,
    positionWeight: 0.15,
    isFluke: true,
  },
  general: {
    workingSize({ width, height }) {
      const stretch = Math.sqrt(Math.max(1 / 8, Math.min(8, width / height)));
      return { width: Math.round(600 * stretch), height: Math.round(600 / stretch) };
    },
    upright: false,
    positionWeight: 0,
    isFluke: false,
  },
};
