/** The longest bar of 1, 2 or 5 times a power of ten that fits the room, given the millimetres in a screen pixel. */
export function scaleBar(millimetresPerPixel: number, room: number): { millimetres: number; pixels: number } {
  const most = millimetresPerPixel * room;
  const power = 10 ** Math.floor(Math.log10(most));
  const multiple = [5, 2].find((multiple) => multiple * power <= most) ?? 1;
  const millimetres = Number((multiple * power).toPrecision(1));
  return { millimetres, pixels: millimetres / millimetresPerPixel };
}
