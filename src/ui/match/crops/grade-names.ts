import type { View } from '../../../matching/decisions.ts';

export const VIEW_NAMES: Record<View, string> = {
  fluke: 'Fluke',
  left: 'Left side',
  right: 'Right side',
  other: 'Other view',
};

/** From grade 1 to grade 5. */
export const QUALITY_NAMES = ['junk', 'poor', 'fair', 'good', 'excellent'];
export const PIGMENT_NAMES = ['white', 'mostly white', 'half and half', 'mostly black', 'black'];
