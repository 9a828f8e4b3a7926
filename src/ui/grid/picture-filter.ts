/**
 * The CSS filter that multiplies each pixel's difference from the background, whose brightness is from 0 to 1.
 * `contrast()` alone turns about mid-grey, which would bleach the faint parts of an animal on white.
 */
export function pictureFilter({ contrast, invert }: { contrast: number; invert: boolean }, background: number): string {
  const filters: string[] = [];
  if (contrast !== 1) {
    const aboutGrey = 1 + 2 * background * (contrast - 1);
    filters.push(`brightness(${contrast / aboutGrey})`, `contrast(${aboutGrey})`);
  }
  if (invert) filters.push('invert(1)');
  return filters.join(' ') || 'none';
}
