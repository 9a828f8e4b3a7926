const SHORT = 3;
const LONG = 4;

/** An uncompressed little-endian TIFF of grey pages, each `{ width, values, bits, subfileType, compression }`. */
export function greyTiff(pages) {
  const parts = [Buffer.from('II*\0\x08\0\0\0', 'latin1')];
  let start = 8;
  pages.forEach(({ width, values, bits = 8, subfileType = 0, compression = 1 }, page) => {
    const pixels = Buffer.from((bits === 8 ? Uint8Array : Uint16Array).from(values).buffer);
    const directory = Buffer.alloc(2 + 8 * 12 + 4);
    const entries = [
      [254, LONG, subfileType],
      [256, LONG, width],
      [257, LONG, values.length / width],
      [258, SHORT, bits],
      [259, SHORT, compression],
      [262, SHORT, 1],
      [273, LONG, start + directory.length],
      [279, LONG, pixels.length],
    ];
    directory.writeUInt16LE(entries.length);
    entries.forEach(([tag, type, value], i) => {
      directory.writeUInt16LE(tag, 2 + 12 * i);
      directory.writeUInt16LE(type, 4 + 12 * i);
      directory.writeUInt32LE(1, 6 + 12 * i);
      directory.writeUInt32LE(value, 10 + 12 * i);
    });
    start += directory.length + pixels.length;
    directory.writeUInt32LE(page < pages.length - 1 ? start : 0, directory.length - 4);
    parts.push(directory, pixels);
  });
  return Buffer.concat(parts);
}
