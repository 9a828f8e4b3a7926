// Lengths are in any one unit, and volumes in its cube.

export const spheroidVolume = (major: number, minor: number): number => (Math.PI / 6) * major * minor ** 2;

/** Of the sphere whose cross-section has that area. */
export const sphereVolume = (area: number): number => (Math.PI / 6) * ((4 * area) / Math.PI) ** 1.5;

export const diameterOf = (volume: number): number => Math.cbrt((6 * volume) / Math.PI);
